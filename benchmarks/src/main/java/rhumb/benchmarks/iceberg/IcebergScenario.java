package rhumb.benchmarks.iceberg;

import java.io.IOException;
import rhumb.benchmarks.Bench;
import rhumb.benchmarks.Contestant;
import rhumb.benchmarks.MadePlaces;
import rhumb.benchmarks.Measurement;
import rhumb.benchmarks.Scenario;

/** The same rows into a new table, through a whole Rhumb job and through a bare loop on Iceberg's writer. */
public final class IcebergScenario implements Scenario {
    private static final long ROWS = 4_000_000;

    private interface Load {
        Measurement into(Lake lake) throws IOException;
    }

    @Override
    public String name() {
        return "iceberg";
    }

    @Override
    public void run(Bench bench) throws Exception {
        bench.race(
                "Iceberg, a first load",
                contestant(bench, "Rhumb, upserts", lake -> bench.rhumb(job(lake, "id"))),
                contestant(bench, "Rhumb, appends", lake -> bench.rhumb(job(lake, ""))),
                contestant(
                        bench,
                        "Bare writer, appends",
                        lake -> bench.java(BareWriter.class, lake.folder().toString(), Long.toString(ROWS))));
    }

    private static Contestant contestant(Bench bench, String name, Load load) {
        return new Contestant(name, () -> {
            Lake lake = new Lake(bench.newFolder());
            Measurement measurement = load.into(lake);
            lake.check(ROWS, new MadePlaces().checksum(ROWS));
            return measurement.checked(ROWS, 0);
        });
    }

    private static String job(Lake lake, String key) {
        return """
                source { MadePlaces { rows = %s, key = [%s], iceberg_metadata = "%s" } }
                sink { %s }
                """.formatted(ROWS, key, lake.table().resolve("metadata"), lake.block());
    }
}
