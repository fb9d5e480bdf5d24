/** Finds, makes and drops tables. */
@NullMarked
package rhumb.connector.fluss.catalog;

import org.jspecify.annotations.NullMarked;
