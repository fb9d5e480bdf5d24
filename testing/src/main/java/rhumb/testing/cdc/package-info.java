/** Runs a source of changes with no Flink job, and holds the cases that every such source passes. */
@NullMarked
package rhumb.testing.cdc;

import org.jspecify.annotations.NullMarked;
