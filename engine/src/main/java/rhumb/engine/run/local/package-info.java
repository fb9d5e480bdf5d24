/** Flink in one process, without the parts that only a network needs. They would take a third of a job's start. */
@NullMarked
package rhumb.engine.run.local;

import org.jspecify.annotations.NullMarked;
