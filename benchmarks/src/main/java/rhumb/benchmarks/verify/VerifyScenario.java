package rhumb.benchmarks.verify;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rhumb.benchmarks.Bench;
import rhumb.benchmarks.Contestant;
import rhumb.benchmarks.Measurement;
import rhumb.benchmarks.Scenario;
import rhumb.servers.Jvm;
import rhumb.servers.MySqlServer;
import rhumb.servers.OpenSearchServer;
import rhumb.servers.SqlScript;
import rhumb.testing.Datasets;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;

/** {@code rhumb verify} of the places in OpenSearch, beside loading them again. Each has a heap of 512 MiB. */
public final class VerifyScenario implements Scenario {
    /** Rounded down to whole thousands. */
    private static final int ROWS = Math.max(1, Integer.getInteger("rhumb.verify.rows", 1_000_000) / 1000) * 1000;

    private static final int DAMAGED = 100;

    @Override
    public String name() {
        return "verify";
    }

    @Override
    public void run(Bench bench) throws Exception {
        try (MySqlServer source = MySqlServer.start("--innodb-buffer-pool-size=1G");
                OpenSearchServer target = OpenSearchServer.start(Jvm.fullSpeed(2048), List.of())) {
            fill(MySqlClient.of(source), ROWS);
            SearchClient search = SearchClient.of(target);
            Commands rhumb =
                    new Commands(bench, Files.writeString(bench.folder().resolve("places.conf"), """
                    env { job.mode = STREAMING }
                    source { MySQL-CDC { url = "jdbc:mysql://127.0.0.1:%s/bench?sslMode=DISABLED&allowPublicKeyRetrieval=true"
                      username = root, password = "", table-names = [bench.places] } }
                    sink { OpenSearch { hosts = ["%s"], index = places, schema_save_mode = RECREATE_SCHEMA } }
                    """.formatted(
                                    source.port(), search.url())));
            // These warm the server up.
            rhumb.reload(search);
            rhumb.verify(0);
            bench.race(
                    String.format(Locale.ROOT, "%,d rows in OpenSearch, from planning to exit", ROWS),
                    new Contestant("Reload", () -> rhumb.reload(search)),
                    new Contestant("Verify", () -> rhumb.verify(0)),
                    new Contestant("Verify and repair " + DAMAGED + " rows", () -> {
                        IntStream.range(0, DAMAGED)
                                .forEach(i -> search.delete("/places/_doc/" + (1 + i * (ROWS / DAMAGED))));
                        return rhumb.verify(DAMAGED, "--repair");
                    }),
                    new Contestant("Verify with every row missing", () -> {
                        JsonNode mappings = search.get("/places/_mapping").required("places");
                        search.delete("/places");
                        search.put("/places", mappings);
                        return rhumb.verify(ROWS);
                    }));
        }
    }

    /** The script adds a thousand rows in each turn of its loop, and commits after each 50th. */
    public static void fill(MySqlClient mysql, int rows) {
        SqlScript places = Datasets.places();
        mysql.run(new SqlScript(
                places.name(),
                places.text().replace("WHILE b < 1000 DO", "WHILE b < " + rows / 1000 + " DO") + "COMMIT;"));
    }

    private record Commands(Bench bench, Path job) {
        Measurement reload(SearchClient search) throws IOException {
            Measurement run = timed("run", "--from-scratch", "--until-caught-up");
            return of(run, search.count("places"), run.checksum()).checked(ROWS, 0);
        }

        Measurement verify(long missing, String... flags) throws IOException {
            Measurement run = timed(Stream.concat(Stream.of("verify", "--json"), Stream.of(flags))
                    .toArray(String[]::new));
            JsonNode report = SearchClient.json(Files.readString(output()));
            long wrong = report.required("extra").asLong()
                    + report.required("different").asLong();
            return of(
                            run,
                            report.required("checked").asLong() - wrong,
                            report.required("missing").asLong())
                    .checked(ROWS, missing);
        }

        private Measurement timed(String... command) throws IOException {
            List<String> arguments = new ArrayList<>(List.of(output().toString()));
            arguments.addAll(List.of(command));
            arguments.addAll(List.of(
                    job.toString(), "--state", job.resolveSibling("state").toString()));
            return bench.java(TimedCommand.class, arguments.toArray(String[]::new));
        }

        private Path output() {
            return job.resolveSibling("output");
        }

        private static Measurement of(Measurement run, long rows, long checksum) {
            return new Measurement(
                    rows, checksum, run.nanos(), run.cpuNanos(), run.processCpuNanos(), run.peakKilobytes());
        }
    }
}
