/** Bulk requests: a pipeline that keeps the order of each document's changes, and conditional repairs. */
@NullMarked
package rhumb.connector.elasticsearch.bulk;

import org.jspecify.annotations.NullMarked;
