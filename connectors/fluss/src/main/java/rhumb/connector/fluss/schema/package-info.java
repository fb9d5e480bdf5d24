/** Which table an input goes to, what a new one looks like, and whether an existing one takes it. */
@NullMarked
package rhumb.connector.fluss.schema;

import org.jspecify.annotations.NullMarked;
