/** The ST_ functions. A value that one cannot take gives an RefusedValueException with the reason. */
@NullMarked
package rhumb.sql.spatial;

import org.jspecify.annotations.NullMarked;
