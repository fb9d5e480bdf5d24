/** One subtask's writing of rows and schema changes. */
@NullMarked
package rhumb.connector.fluss.write;

import org.jspecify.annotations.NullMarked;
