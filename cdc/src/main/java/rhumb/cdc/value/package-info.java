/** What becomes of a value that cannot be read. */
@NullMarked
package rhumb.cdc.value;

import org.jspecify.annotations.NullMarked;
