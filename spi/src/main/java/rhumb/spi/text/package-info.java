/** Turns a user's bytes into text. */
@NullMarked
package rhumb.spi.text;

import org.jspecify.annotations.NullMarked;
