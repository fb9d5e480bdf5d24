/** Reads from a database on a thread of its own, into a queue that is bounded in bytes. */
@NullMarked
package rhumb.cdc.fetch;

import org.jspecify.annotations.NullMarked;
