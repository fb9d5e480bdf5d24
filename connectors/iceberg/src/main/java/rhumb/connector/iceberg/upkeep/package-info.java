/** Keeps a table quick and its metadata small between two checkpoints, and changes none of its rows. */
@NullMarked
package rhumb.connector.iceberg.upkeep;

import org.jspecify.annotations.NullMarked;
