/** The Flink writer, which turns events into documents and deletes. */
@NullMarked
package rhumb.connector.elasticsearch.write;

import org.jspecify.annotations.NullMarked;
