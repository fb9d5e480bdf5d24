/** Sends the current row of each dead letter again. */
@NullMarked
package rhumb.engine.replay;

import org.jspecify.annotations.NullMarked;
