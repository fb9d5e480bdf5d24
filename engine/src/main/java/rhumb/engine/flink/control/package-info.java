/** Tasks report to one board in the JobManager, which asks for checkpoints, opens gates and answers the client. */
@NullMarked
package rhumb.engine.flink.control;

import org.jspecify.annotations.NullMarked;
