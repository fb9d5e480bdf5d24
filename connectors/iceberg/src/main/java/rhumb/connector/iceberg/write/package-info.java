/** Gathers rows, and writes them as batches of files that are yet to be committed. */
@NullMarked
package rhumb.connector.iceberg.write;

import org.jspecify.annotations.NullMarked;
