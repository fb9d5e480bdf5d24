/** Which numbers each number type holds. */
@NullMarked
package rhumb.core.number;

import org.jspecify.annotations.NullMarked;
