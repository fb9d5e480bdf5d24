/** Rhumb's types and values as Fluss's, and the other way. */
@NullMarked
package rhumb.connector.fluss.value;

import org.jspecify.annotations.NullMarked;
