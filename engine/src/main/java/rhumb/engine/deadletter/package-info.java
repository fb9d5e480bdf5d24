/** The dead-letter queue: the file of a job's refused rows, and what a letter may show of one. */
@NullMarked
package rhumb.engine.deadletter;

import org.jspecify.annotations.NullMarked;
