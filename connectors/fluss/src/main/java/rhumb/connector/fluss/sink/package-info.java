/** The planned sink, and its targets as the engine and {@code verify} see them. */
@NullMarked
package rhumb.connector.fluss.sink;

import org.jspecify.annotations.NullMarked;
