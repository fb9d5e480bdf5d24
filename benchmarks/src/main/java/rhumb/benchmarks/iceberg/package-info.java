/** The Iceberg sink beside Iceberg's own writer, and a table after a long run of updates. */
@NullMarked
package rhumb.benchmarks.iceberg;

import org.jspecify.annotations.NullMarked;
