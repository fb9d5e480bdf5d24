/** Arrays and hash tables in temporary files, for indexes that outgrow the heap. */
@NullMarked
package rhumb.spi.disk;

import org.jspecify.annotations.NullMarked;
