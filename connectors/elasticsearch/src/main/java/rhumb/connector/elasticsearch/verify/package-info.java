/** Rows beside documents, for verify and for the checks before a run. */
@NullMarked
package rhumb.connector.elasticsearch.verify;

import org.jspecify.annotations.NullMarked;
