/** Follows the log: it calls for snapshots and resyncs, and leaves out what those have sent. */
@NullMarked
package rhumb.cdc.log;

import org.jspecify.annotations.NullMarked;
