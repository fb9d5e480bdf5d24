/** Which table an input goes to, what a new one looks like, and how an existing one is checked and altered. */
@NullMarked
package rhumb.connector.iceberg.schema;

import org.jspecify.annotations.NullMarked;
