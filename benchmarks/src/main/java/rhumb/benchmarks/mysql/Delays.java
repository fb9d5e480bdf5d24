package rhumb.benchmarks.mysql;

import java.util.List;
import rhumb.benchmarks.Report;
import rhumb.benchmarks.Spread;

/** How long each change of a round took to be acknowledged. The milliseconds are in rising order. */
record Delays(List<Double> millis, double changesPerSecond) {
    static void printHeading() {
        Report.heading("From a commit to its acknowledgement", "Changes/s", "Median, ms", "p99, ms", "Longest, ms");
    }

    static void print(String name, List<Delays> rounds) {
        Report.row(
                name,
                Spread.of(rounds, Delays::changesPerSecond).text(0),
                Spread.of(rounds, round -> round.percentile(0.5)).text(1),
                Spread.of(rounds, round -> round.percentile(0.99)).text(1),
                Spread.of(rounds, round -> round.percentile(1)).text(1));
    }

    double percentile(double share) {
        return millis.get((int) Math.ceil(share * millis.size()) - 1);
    }
}
