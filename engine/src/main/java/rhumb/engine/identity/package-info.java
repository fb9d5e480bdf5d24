/** What a job reads and writes, so that a state is never resumed by another job than the one that saved it. */
@NullMarked
package rhumb.engine.identity;

import org.jspecify.annotations.NullMarked;
