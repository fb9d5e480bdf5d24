package rhumb.e2e.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.connector.file.table.Listing;
import rhumb.connector.file.table.LocalFileTables;
import rhumb.e2e.Forked;
import rhumb.e2e.Rhumb;
import rhumb.e2e.Running;
import rhumb.spi.scan.Scan;
import rhumb.spi.scan.ScannableTable;

class LocalFileTest {
    private static final int ROWS = 2400;

    @TempDir
    Path folder;

    @Test
    void theExampleRunsAndItsSaveModeReplacesOnlyItsOwnFiles() throws IOException {
        Path examples = Path.of(System.getProperty("rhumb.checkout"), "examples");
        Path out = Files.createDirectories(folder.resolve("out/parquet/country=XX"));
        Files.writeString(out.resolve("old.parquet"), "replaced");
        Path notes = Files.writeString(out.resolveSibling("notes.md"), "kept");

        Rhumb.command(
                        "run",
                        examples.resolve("files.conf").toString(),
                        "--state",
                        folder.resolve("state").toString(),
                        "-i",
                        "IN=" + examples.resolve("harbours.csv"),
                        "-i",
                        "OUT=" + folder.resolve("out"))
                .assertDone();

        assertThat(out).doesNotExist();
        assertThat(notes).exists();
        assertThat(column(folder.resolve("out/parquet"), "geometry"))
                .hasSize(5)
                .containsExactlyInAnyOrderElementsOf(column(folder.resolve("out/geojson"), "geometry"));
    }

    @Test
    void afterAKillEveryRowIsInTheFilesOnceOrderedOrNot() throws IOException {
        Path in = Files.createDirectory(folder.resolve("in"));
        for (int file = 0; file < 3; file++) {
            Files.writeString(
                    in.resolve(file + ".csv"),
                    IntStream.range(file * ROWS / 3, (file + 1) * ROWS / 3)
                            .mapToObj(id -> id + "," + id % 3 + "," + id % 170 + "," + id % 80)
                            .collect(Collectors.joining("\n", "id,part,lon,lat\n", "\n")));
        }
        String text = """
                env { parallelism = %s, checkpoint.interval = 200, read_limit.rows_per_second = %s }
                source { LocalFile { path = "%s", plugin_output = points } }
                sink {
                  LocalFile { plugin_input = points, path = "%4$s/plain", file_format_type = parquet, partition_by = [part] }
                  LocalFile { plugin_input = points, path = "%4$s/ordered", file_format_type = parquet, spatial_order = geometry }
                }
                """;
        Rhumb job = Rhumb.job(folder, text.formatted(2, 20, in, folder));
        try (Forked running = job.fork()) {
            running.await(
                    "files are published",
                    () -> Files.isDirectory(folder.resolve("plain"))
                            && Listing.of(folder + "/plain").files().size() > 6);
            running.kill();
        }
        assertThat(column(folder.resolve("plain"), "id"))
                .hasSizeBetween(1, ROWS - 1)
                .doesNotHaveDuplicates();
        assertThat(Listing.of(folder + "/ordered").files()).isEmpty();

        assertThat(job.edit(text.formatted(1, 1_000_000, in, folder))
                        .run()
                        .assertDone()
                        .err())
                .contains("Resuming");

        for (String name : List.of("plain", "ordered")) {
            assertThat(column(folder.resolve(name), "id").stream().sorted().toList())
                    .isEqualTo(LongStream.range(0, ROWS).boxed().toList());
            assertThat(folder.resolve(name).toFile().list()).noneMatch(file -> file.startsWith("."));
        }
    }

    @Test
    void aStoppedJobPublishesItsRowsAndRefusesToGoOnWithoutThemInAnotherFormOrInAChangedFile() throws IOException {
        Path in = Files.writeString(folder.resolve("in.jsonl"), "{\"id\": 1}\n".repeat(ROWS));
        Rhumb job = Rhumb.job(folder, """
                env { checkpoint.interval = 100, read_limit.rows_per_second = 20 }
                source { LocalFile { path = "%s" } }
                sink { LocalFile { path = "%s/out", file_format_type = json } }
                """.formatted(in, folder));
        try (Running running = job.start()) {
            running.await(
                    "a file is published",
                    () -> Files.isDirectory(folder.resolve("out"))
                            && !Listing.of(folder + "/out").files().isEmpty());
            running.stop().assertFailed("The same command resumes");
        }
        int published = column(folder.resolve("out"), "id").size();
        Path first = Listing.of(folder + "/out").files().get(0);
        Path away = Files.move(first, folder.resolve("away"));
        job.run().assertRefused(first + " is gone", "--from-scratch");
        Files.move(away, first);

        String text = Files.readString(job.file());
        job.edit(text.replace("= json", "= json, date_format = dd.MM.yyyy"))
                .run()
                .assertRefused("date_format", "03.02.2001");
        job.edit(text);

        Files.writeString(in, "{\"id\": 2}\n");

        job.run().assertFailed("cannot go on reading " + in + " after row " + published + ":", "has changed");
    }

    @Test
    void aChangelogAndWhatTheSaveModesRuleOutAreRefused() throws IOException {
        Path out = folder.resolve("out");
        job("schema.fields { id = int }, rows = [{ kind = DELETE, fields = [1] }]", "")
                .run()
                .assertRefused("may carry", "DELETE");
        job("schema.fields { id = int }", "schema_save_mode = ERROR_WHEN_SCHEMA_NOT_EXIST")
                .run()
                .assertRefused("does not exist");
        assertThat(out).doesNotExist();
        Files.writeString(Files.createDirectory(out).resolve("old.csv"), "1\n");
        job("schema.fields { id = int }", "data_save_mode = ERROR_WHEN_DATA_EXISTS")
                .run()
                .assertRefused("holds rows");
        job("schema.fields { id = int }", "").run().assertRefused("already holds rows", "APPEND_DATA", "DROP_DATA");
    }

    private Rhumb job(String source, String sink) {
        return Rhumb.job(
                folder,
                "env { parallelism = 1 }\nsource { FakeSource { %s } }\nsink { LocalFile { path = \"%s/out\"\n%s } }"
                        .formatted(source, folder, sink));
    }

    private static List<Object> column(Path files, String name) {
        ScannableTable table = new LocalFileTables().open(files.toString());
        List<Object> values = new ArrayList<>();
        try (Scan scan = table.scan(List.of(name), List.of())) {
            for (Object[] row = scan.next(); row != null; row = scan.next()) {
                values.add(row[0]);
            }
        }
        return values;
    }
}
