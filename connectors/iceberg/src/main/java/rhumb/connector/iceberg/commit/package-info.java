/** Takes each checkpoint's batches from the writers into their tables, exactly once. */
@NullMarked
package rhumb.connector.iceberg.commit;

import org.jspecify.annotations.NullMarked;
