/** What the sinks that write tables share: which input goes to which, and the words of their refusals. */
@NullMarked
package rhumb.spi.tables;

import org.jspecify.annotations.NullMarked;
