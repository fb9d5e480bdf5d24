/** Which documents are the job's own, and their deletion by a resync or a truncation. */
@NullMarked
package rhumb.connector.elasticsearch.ownership;

import org.jspecify.annotations.NullMarked;
