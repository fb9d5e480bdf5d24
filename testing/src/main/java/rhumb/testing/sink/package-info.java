/** The cases that every sink passes, and the means to drive one with no Flink job. */
@NullMarked
package rhumb.testing.sink;

import org.jspecify.annotations.NullMarked;
