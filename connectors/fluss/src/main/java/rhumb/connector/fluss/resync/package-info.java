/** Whose a table's rows are, and the removal of those that a resync did not send. */
@NullMarked
package rhumb.connector.fluss.resync;

import org.jspecify.annotations.NullMarked;
