/** Turns the keys of rows that go into their positions, and stages those as deletion vectors. */
@NullMarked
package rhumb.connector.iceberg.position;

import org.jspecify.annotations.NullMarked;
