/** What {@code rhumb init} learns about a database. */
@NullMarked
package rhumb.spi.profile;

import org.jspecify.annotations.NullMarked;
