package rhumb.engine.service;

import java.util.Optional;
import rhumb.engine.state.Start;

/**
 * How a job is run, or would be.
 *
 * @param fromScratch whether to set the saved state aside; in a rebuild, what an interrupted one has filled
 * @param cluster the HOST:PORT of a Flink session cluster
 * @param metrics the [HOST:]PORT at which to serve metrics
 */
public record RunOptions(
        boolean untilCaughtUp, boolean fromScratch, Optional<String> cluster, Optional<String> metrics) {
    Start.From from() {
        return fromScratch ? Start.From.SCRATCH : Start.From.STATE;
    }
}
