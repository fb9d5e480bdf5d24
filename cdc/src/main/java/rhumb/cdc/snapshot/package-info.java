/** Cuts tables into chunks, spreads those over the readers, and reads each between two watermarks. */
@NullMarked
package rhumb.cdc.snapshot;

import org.jspecify.annotations.NullMarked;
