package rhumb.connector.file.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rhumb.connector.file.Fixtures.block;
import static rhumb.connector.file.Fixtures.column;
import static rhumb.connector.file.Fixtures.counts;
import static rhumb.connector.file.Fixtures.duckDb;
import static rhumb.connector.file.Fixtures.open;
import static rhumb.connector.file.Fixtures.row;
import static rhumb.connector.file.Fixtures.rows;
import static rhumb.connector.file.Fixtures.shape;
import static rhumb.connector.file.Fixtures.types;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rhumb.connector.file.table.Listing;
import rhumb.core.event.Row;
import rhumb.core.geometry.Box;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.spi.JobMode;
import rhumb.spi.error.JobException;
import rhumb.spi.letters.DeadLetters;
import rhumb.spi.option.Options;
import rhumb.spi.scan.Condition;
import rhumb.spi.scan.Scan;

class FolderWriterTest {
    private static final CatalogTable PLACES =
            table(column("id", "bigint"), column("name", "string"), column("geometry", "geometry(4326)"));
    private static final List<String> TEXTS = Arrays.asList(
            "plain",
            "",
            null,
            "a,b;\"c\"\r\nd",
            " Tromsø 😀 ",
            "\\N",
            "../../up",
            "_hidden",
            ".",
            "%41",
            "a=b/c",
            "__HIVE_DEFAULT_PARTITION__",
            "\0");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "parquet,compress_codec,zstd",
        "csv,compress_codec,gzip",
        "csv,field_delimiter,;",
        "csv,encoding,UTF-16",
        "json,compress_codec,zstd",
        "geojson,feature_per_line,false",
        "geojson,feature_per_line,true"
    })
    void anyTextAndShapeComeBackFromEachFormat(String format, String option, String value) {
        List<List<Object>> rows = IntStream.range(0, TEXTS.size())
                .mapToObj(i -> row(
                        i == 2 ? null : (Object) (long) i,
                        TEXTS.get(i),
                        i == 2 ? null : shape("LINESTRING Z (0.1 " + i + " 3, 1e-7 2 3)")))
                .toList();
        write(PLACES, rows, "file_format_type", format, option, value, "enable_header_write", true, "batch_size", 5);

        assertThat(rows(folder)).isEqualTo(rows);
        assertThat(folder.toFile().list()).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "json"})
    void anyTextNamesAPartitionOfItsOwnHoweverManyThereAre(String format) {
        List<String> names = new ArrayList<>(TEXTS);
        IntStream.range(0, 40).forEach(i -> names.add("n" + i));
        if (format.equals("parquet")) {
            names.addAll(List.of("ø".repeat(300), "ø".repeat(301)));
        }
        List<List<Object>> rows = IntStream.range(0, 3 * names.size())
                .mapToObj(i -> row((long) i, names.get(i % names.size())))
                .toList();
        write(
                table(column("id", "bigint"), column("name", "string")),
                rows,
                "file_format_type",
                format,
                "partition_by",
                "name");

        assertThat(rows(folder)).containsExactlyInAnyOrderElementsOf(rows);
        assertThat(folder.toFile().list()).hasSize(names.size()).allMatch(name -> name.startsWith("name="));
        assertThat(Listing.of(folder.toString()).files()).hasSize(names.size());
        assertThat(counts(folder, new Condition.Comparison("name", Condition.Operator.EQUAL, "a=b/c"))
                        .filesRead())
                .isBetween(1L, 3L);
    }

    @Test
    void aLongDelimiterStandsWholeBetweenFields() throws IOException {
        write(
                table(column("a", "string"), column("b", "string")),
                List.of(row("x#", "y"), row(null, null), row(null, "")),
                "field_delimiter",
                "#~");
        assertThat(Files.readString(Listing.of(folder.toString()).files().get(0)))
                .isEqualTo("\"x#\"#~y\n\\N#~\n#~\"\"\n");
    }

    @Test
    void pointsAreSplitAndDatesSpelledAsAsked() throws IOException {
        write(
                table(column("at", "geometry(4326)"), column("day", "date"), column("unused", "int")),
                List.of(row(shape("POINT(1.5 2)"), LocalDate.of(2024, 2, 1), 1)),
                "longitude_column",
                "x",
                "latitude_column",
                "y",
                "date_format",
                "dd.MM.yyyy",
                "sink_columns",
                "day,at",
                "enable_header_write",
                true,
                "row_delimiter",
                "\r\n");

        assertThat(Files.readString(Listing.of(folder.toString()).files().get(0)))
                .isEqualTo("day,x,y\r\n01.02.2024,1.5,2.0\r\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "json"})
    void textFormatsKeepAnSrid(String format) {
        write(
                table(column("g", "geometry(3857)")),
                List.of(row(shape(3857, "POINT(1 2)"))),
                "file_format_type",
                format,
                "enable_header_write",
                true);
        assertThat(rows(folder)).containsExactly(row(shape(3857, "POINT(1 2)")));
    }

    @Test
    void aPatternAppliesInsideAMapAndSridZeroIsNamed() throws IOException {
        write(
                table(column("days", "map<string,date>"), column("g", "geometry(0)")),
                List.of(row(Map.of("a", LocalDate.of(2024, 2, 1)), shape(0, "POINT(1 2)"))),
                "file_format_type",
                "json",
                "date_format",
                "dd.MM.yyyy");

        assertThat(Files.readString(Listing.of(folder.toString()).files().get(0)))
                .contains("{\"a\":\"01.02.2024\"}")
                .endsWith(",\"crs\":{\"type\":\"name\",\"properties\":{\"name\":\"srid:0\"}}}}\n");
    }

    @Test
    void aValueThatTheFormatWouldChangeIsRefusedAndLeavesNoFile() {
        assertRefused(column("c", "string"), "a\nb", "text has no quotes", "file_format_type", "text");
        assertRefused(
                column("c", "geometry(4326)"), shape(3857, "POINT(1 2)"), "SRID 3857", "file_format_type", "parquet");
        assertRefused(column("c", "string"), "😀", "ISO-8859-1 lacks", "encoding", "latin1");
        assertRefused(
                column("c", "geometry(4326)"), shape("POINT M (1 2 3)"), "M values", "file_format_type", "geojson");
        assertRefused(
                column("c", "geometry(4326)"),
                shape("POINT Z (1 2 3)"),
                "not a point of two numbers",
                "longitude_column",
                "x",
                "latitude_column",
                "y");
        assertRefused(
                column("c", "timestamp"),
                LocalDateTime.parse("2024-01-01T10:00:00.5"),
                "datetime_format cannot spell",
                "datetime_format",
                "yyyy-MM-dd HH:mm:ss");
    }

    @Test
    void orderedRowsSurviveARestartAndLetABoxSkipMostRowGroups() throws Exception {
        Output output =
                output(PLACES, "file_format_type", "parquet", "spatial_order", "geometry", "row_group_size", 50);
        Random random = new Random(1);
        List<List<Object>> rows = IntStream.range(0, 10_000)
                .mapToObj(i -> row(
                        (long) i,
                        "n",
                        i == 5 ? null : shape("POINT(" + random.nextDouble() + " " + random.nextDouble() + ")")))
                .toList();

        FolderWriter first = writer(output, "first", List.of());
        send(first, PLACES, rows.subList(0, 4000));
        first.flush(false);
        List<Commit> state = first.snapshotState(1);
        send(first, PLACES, rows.subList(4000, 5000));
        first.flush(false);
        FolderWriter second = writer(output, "second", state);
        new Staging("job", "second", 1).removeLeftovers(folder);
        assertThat(folder.toFile().list())
                .as("the spool of the checkpoint, and the claim on it")
                .hasSize(2);
        send(second, PLACES, rows.subList(4000, 10_000));
        end(second);

        assertThat(new HashSet<>(rows(folder))).isEqualTo(new HashSet<>(rows));
        assertThat(duckDb("SELECT count(*) FROM '" + folder + "/*.parquet'")).containsExactly(List.of("10000"));
        assertThat(folder.toFile().list()).hasSize(1);
        Scan.Counts counts = counts(folder, new Condition.BoxIntersects("geometry", new Box(0.45, 0.45, 0.55, 0.55)));
        assertThat(counts.rowGroups()).isEqualTo(200);
        assertThat(counts.rowGroupsRead()).isBetween(1L, 9L);
    }

    @Test
    void theSpoolMergesAnyNumberOfRunsAlongAnUnbrokenCurve() throws IOException {
        CatalogTable cells = table(column("x", "int"), column("y", "int"));
        AtomicLong names = new AtomicLong();
        Spool spool = new Spool(cells, () -> folder.resolve("f" + names.incrementAndGet()), 200);
        for (int i = 0; i < 32 * 32; i++) {
            int x = i % 32;
            int y = i / 32;
            spool.add("", new Box(x, y, x, y), new Object[] {x, y});
        }
        List<Object[]> sorted = new ArrayList<>();
        spool.drain((partition, values) -> sorted.add(values));

        assertThat(names.get()).isGreaterThan(300);
        assertThat(sorted).hasSize(32 * 32);
        for (int i = 1; i < sorted.size(); i++) {
            assertThat(Math.abs((int) sorted.get(i)[0] - (int) sorted.get(i - 1)[0])
                            + Math.abs((int) sorted.get(i)[1] - (int) sorted.get(i - 1)[1]))
                    .isEqualTo(1);
        }
        assertThat(folder.toFile().list()).containsExactly("f1");
    }

    @Test
    void publishingTwiceChangesNothingAndALostFileIsAnError() throws IOException {
        FolderWriter writer = writer(output(PLACES, "file_format_type", "json"), "first", List.of());
        send(writer, PLACES, List.of(row(1L, "a", null)));
        writer.flush(false);
        List<Commit> commits = List.copyOf(writer.prepareCommit());
        assertThat(Listing.of(folder.toString()).files()).isEmpty();

        new FileCommitter("first", null).publish(commits);
        new FileCommitter("second", null).publish(commits);
        assertThat(rows(folder)).hasSize(1);

        Files.delete(Path.of(commits.get(0).target()));
        new FileCommitter("second", null).publish(commits);
        assertThatThrownBy(() -> new FileCommitter("first", null).publish(commits))
                .hasMessageContaining("was deleted");
    }

    @Test
    void aRefusedRowIsSetAsideAndSpoilsNoFile() {
        List<Object> refused = new ArrayList<>();
        FolderWriter writer = new FolderWriter(
                List.of(output(PLACES, "file_format_type", "parquet")),
                new Staging("job", "a", 0),
                (row, fault) -> refused.add(row.get(0)),
                List.of());
        send(writer, PLACES, List.of(row(1L, "a", null), row(2L, "b", shape(0, "POINT(1 2)")), row(3L, "c", null)));
        end(writer);

        assertThat(refused).containsExactly(2L);
        assertThat(rows(folder)).containsExactly(row(1L, "a", null), row(3L, "c", null));
    }

    @Test
    void theValidationModeHoldsNewRowsToTheParquetFilesThatAreThere() {
        write(
                table(column("id", "int"), column("size", "bigint"), column("note", "string")),
                List.of(row(1, 1L, "old")),
                "file_format_type",
                "parquet");
        CatalogTable other = table(column("size", "int"), column("id", "bigint"), column("extra", "date"));

        assertThatThrownBy(() -> write(
                        other, List.of(), "file_format_type", "parquet", "schema-validation-mode", "target-superset"))
                .hasMessageContainingAll("not every value fits", "extra");
        assertThatThrownBy(() -> write(
                        table(column("id", "int")),
                        List.of(),
                        "file_format_type",
                        "parquet",
                        "schema-validation-mode",
                        "strict"))
                .hasMessageContaining("not in the input");
        assertThatThrownBy(() -> write(other, List.of(), "file_format_type", "parquet"))
                .hasMessageContainingAll("extra", "expected DATE", "schema-validation-mode = permissive");
        Object[] permissive = {"file_format_type", "parquet", "schema-validation-mode", "permissive"};
        assertThatThrownBy(() -> write(other, List.of(row(2, 1L << 40, null)), permissive))
                .hasMessageContainingAll("column \"id\"", "does not fit INT");
        write(other, List.of(row(2, 2L, LocalDate.EPOCH)), permissive);
        assertThat(types(folder)).containsExactly("id INT", "size BIGINT", "note STRING");
        assertThat(rows(folder)).containsExactlyInAnyOrder(row(1, 1L, "old"), row(2, 2L, null));
    }

    @Test
    void stateSpoolsAndFilesOfFormat1Open() throws Exception {
        Path samples = Path.of(getClass().getResource("commit-v1.bin").toURI()).getParent();
        assertThat(new Commit.Serializer().deserialize(1, Files.readAllBytes(samples.resolve("commit-v1.bin"))))
                .isEqualTo(new Commit("a0", "/out/.hidden", "/out/k=1/part.csv"));

        Spool spool = new Spool(table(column("id", "int")), () -> folder.resolve("run"), Spool.SORT_BYTES);
        spool.restore(List.of(samples.resolve("spool-v1.bin")));
        List<String> read = new ArrayList<>();
        spool.drain((partition, values) -> read.add(partition + " " + values[0]));
        assertThat(read).containsExactly("k=1 8", "k=2 7");

        assertThat(open(samples.resolve("kinds-v1.parquet"))
                        .table()
                        .columns()
                        .get(2)
                        .type())
                .isEqualTo(new GeometryType(GeometryKind.POINT));
    }

    private void assertRefused(Column column, Object value, String reason, Object... settings) {
        assertThatThrownBy(() -> write(table(column), List.of(row(value)), settings))
                .isInstanceOf(JobException.class)
                .hasMessageContainingAll("cannot write places", "column \"c\"", reason);
        assertThat(folder).isEmptyDirectory();
    }

    private void write(CatalogTable table, List<List<Object>> rows, Object... settings) {
        Output output = output(table, settings);
        try (FolderWriter writer = writer(
                new Folder(folder, List.of(output), null).fitted(output),
                UUID.randomUUID().toString(),
                List.of())) {
            send(writer, table, rows);
            end(writer);
        }
    }

    private Output output(CatalogTable table, Object... settings) {
        return OutputPlanner.plan(
                table,
                Options.of(
                        "LocalFile",
                        block(Stream.concat(Stream.of("path", folder), Stream.of(settings))
                                .toArray()),
                        SinkOptions.ALL),
                JobMode.BATCH);
    }

    private static FolderWriter writer(Output output, String attempt, List<Commit> state) {
        return new FolderWriter(List.of(output), new Staging("job", attempt, 0), DeadLetters.NONE.open(), state);
    }

    private static void send(FolderWriter writer, CatalogTable table, List<List<Object>> rows) {
        rows.forEach(values -> writer.write(Row.insert(table, 0, values.toArray()), null));
    }

    private static void end(FolderWriter writer) {
        writer.flush(true);
        new FileCommitter("", null).publish(List.copyOf(writer.prepareCommit()));
    }

    private static CatalogTable table(Column... columns) {
        return new CatalogTable("test", TableId.of("places"), List.of(columns), List.of(), null);
    }
}
