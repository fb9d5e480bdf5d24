/** What sinks share for removing the rows that a resync did not send. */
@NullMarked
package rhumb.spi.resync;

import org.jspecify.annotations.NullMarked;
