package rhumb.connector.file.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rhumb.connector.file.Fixtures.block;
import static rhumb.connector.file.Fixtures.open;
import static rhumb.connector.file.Fixtures.row;
import static rhumb.connector.file.Fixtures.rows;
import static rhumb.connector.file.Fixtures.shape;
import static rhumb.connector.file.Fixtures.types;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.spi.JobMode;
import rhumb.spi.SourceTableFactoryContext;
import rhumb.spi.error.JobException;
import rhumb.spi.option.Options;
import rhumb.spi.option.Setting;
import rhumb.spi.source.SourceRows;

class TextFilesTest {
    private static final String CSV =
            "name,size,lon,lat\nTromsø,1.5,18.96,69.65\n\"Suva, \"\"Fiji\"\"\",,178.44,-18.14\n";
    private static final String FEATURE =
            "{\"type\":\"Feature\",\"id\":7,\"properties\":{\"name\":\"Tromsø\"},\"geometry\":{\"type\":\"Point\",\"coordinates\":[1,2,3]}}";

    @TempDir
    Path folder;

    static Stream<byte[]> savedCsv() throws IOException {
        String semicolons = "name;size;lon;lat\r\nTromsø;1,5;18,96;69,65\r\n\"Suva, \"\"Fiji\"\"\";;178,44;-18,14\r\n";
        return Stream.concat(
                Stream.of(
                                CSV,
                                "\uFEFF" + CSV,
                                CSV.replace("\n", "\r\n"),
                                CSV.replace('\n', '\r'),
                                CSV.strip(),
                                CSV + ",,,\n,,,\n",
                                CSV.replaceAll(",(?! )", ", "),
                                CSV.replace("\n", "\n\n"),
                                CSV.replace("\",", "\" ,"),
                                CSV.replace("name,size", "\"name\",\"size\"").replaceAll(",(?! )", ", "),
                                CSV.replace("\n", ",\n"),
                                "Harbours,,,\n,,,\n" + CSV,
                                semicolons,
                                CSV.replace("\n", ",,,\n") + ",,,,,,\n",
                                CSV.replaceAll("(-?\\d+\\.\\d+)(?=\n)", "\"$1\""),
                                semicolons.replace(';', '\t'),
                                "\"sep=;\"\r\n" + semicolons,
                                "sep=;\r\n" + semicolons)
                        .map(text -> text.getBytes(UTF_8)),
                Stream.of(
                        ("\uFEFF" + CSV.replace(',', '\t').replace("\t ", ", ")).getBytes(StandardCharsets.UTF_16LE),
                        ("\uFEFF" + CSV).getBytes(Charset.forName("UTF-32LE")),
                        gzip(CSV)));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("savedCsv")
    void csvReadsTheSameHoweverItWasSaved(byte[] bytes) throws IOException {
        Path file = Files.write(folder.resolve("places.csv"), bytes);

        assertThat(types(file))
                .containsExactly("name STRING", "size DOUBLE", "lon DOUBLE", "lat DOUBLE", "geometry GEOMETRY(4326)");
        assertThat(rows(file))
                .containsExactly(
                        row("Tromsø", 1.5, 18.96, 69.65, shape("POINT(18.96 69.65)")),
                        row("Suva, \"Fiji\"", null, 178.44, -18.14, shape("POINT(178.44 -18.14)")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 -9223372036854775808 | BIGINT
            1 2.5 1.0e-7 NaN | DOUBLE
            5.3 -.5 .8e-3 | DOUBLE
            1 . | STRING
            1 NA #N/A null | BIGINT
            NA SE | STRING
            1234 00501 | STRING
            +4712345678 | STRING
            12E3 | STRING
            9223372036854775808 | DECIMAL(19,0)
            0.5 9007199254740993 | DECIMAL(17,1)
            0.12345678901234567891 | DECIMAL(21,20)
            1234567890123456789012345678901234567890 | STRING
            TRUE false | BOOLEAN
            2024-02-29 | DATE
            2024-02-29 2023-02-29 | STRING
            01/02/2024 | STRING
            2024-02-29T10:00:00.5 | TIMESTAMP
            2024-02-29T10:00:00Z | TIMESTAMP_TZ
            2024-02-29T10:00:00+05:30 | STRING
            12:30 | STRING
            0101000020110f0000000000000000f03f0000000000000040 | GEOMETRY(3857)
            Point | STRING
            """)
    void aTypeIsFoundOnlyWhereItChangesNoValue(String values, String type) throws IOException {
        Path file = save("one.csv", "c\n" + values.replace(' ', '\n'));

        assertThat(types(file)).containsExactly("c " + type);
        assertThat(rows(file)).hasSize(values.split(" ", -1).length);
    }

    @Test
    void theLastRowOfTheLastFileCountsTowardTheType() throws IOException {
        save("a.csv", "zip,only\n" + "12345,1\n".repeat(5000));
        save("b.csv", "zip\n00501\n");
        assertThat(rows(folder)).startsWith(row("12345", 1L)).endsWith(row("00501", null));
    }

    @Test
    void quotesKeepLineBreaksAndTellEmptyFromNull() throws IOException {
        assertThat(rows(save("q.csv", "a,b,wkt\n\"x\r\ny\",\"\",\"LINESTRING M (0 0 1, 500 1 2)\"\n\\N,\"\\N\",\n")))
                .containsExactly(row("x\r\ny", "", shape(0, "LINESTRING M (0 0 1, 500 1 2)")), row(null, "\\N", null));
    }

    @Test
    void aFirstLineOfValuesIsARow() throws IOException {
        assertThat(rows(save("bare.csv", "1,one\n2,two\n"))).containsExactly(row(1L, "one"), row(2L, "two"));
        assertThat(types(save("years.csv", "land,2023,2024\nNO,1,2\n")))
                .containsExactly("land STRING", "2023 BIGINT", "2024 BIGINT");
        assertThat(rows(save("notes.txt", "a,b\n\n\\N\n"))).containsExactly(row("a,b"), row(""), row("\\N"));
    }

    @Test
    void aSchemaTakesFieldsByAHeadersNamesOrElseByPosition() throws IOException {
        Setting.Block schema = block("fields", block("day", "date", "id", "int", "place", "geography(4326)"));
        List<Object> expected = row(LocalDate.of(2024, 2, 1), 7, shape("POINT(1 2)"));

        assertThat(read(
                        save("a.csv", "ID,extra,Lat,Lng,day\n007,x,2,1,01.02.2024\n"),
                        "schema",
                        schema,
                        "date_format",
                        "dd.MM.yyyy"))
                .containsExactly(expected);
        assertThat(read(save("b.csv", "2024-02-01,7,POINT(1 2)\n"), "schema", schema))
                .containsExactly(expected);
        assertThat(read(
                        save("c.csv", "Tag,Nummer,Ort\n2024-02-01,7,POINT(1 2)\n"),
                        "schema",
                        schema,
                        "skip_header_row_number",
                        1))
                .containsExactly(expected);
        assertThat(read(
                        save("d.txt", "2024-02-01#|7#|POINT(1 2)\n"),
                        "schema",
                        schema,
                        "delimiter",
                        "#|",
                        "read_columns",
                        "id"))
                .containsExactly(row(7));
        assertThat(read(
                        save("f.csv", "id,lon,lat\n7,1,2\n"),
                        "schema",
                        block("fields", block("id", "int", "at", "geometry(4326)"))))
                .containsExactly(row(7, shape("POINT(1 2)")));
        assertThatThrownBy(() -> read(folder.resolve("c.csv"), "schema", schema))
                .hasMessageContainingAll("c.csv, line 1", "column \"day\"", "skip_header_row_number");
        assertThatThrownBy(() -> read(save("e.csv", "dy,id,place\n"), "schema", schema))
                .hasMessageContainingAll("lacks the column \"day\"", "Did you mean \"dy\"");
    }

    @Test
    void anotherEncodingMustBeNamed() throws IOException {
        Path file = Files.write(folder.resolve("ansi.csv"), CSV.getBytes(Charset.forName("windows-1252")));

        assertThatThrownBy(() -> rows(file)).hasMessageContainingAll("ansi.csv, line 2", "not UTF-8", "encoding =");
        assertThat(read(file, "encoding", "windows-1252", "read_columns", "name"))
                .startsWith(row("Tromsø"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"type\":\"FeatureCollection\",\"features\":[F,F]}",
                "\uFEFF{\"features\":[F,\r\nF],\"bbox\":[0,0,1,1],\"type\":\"FeatureCollection\"}",
                "F\nF\n",
                "\036F\n\036F\n",
                "[F,F]"
            })
    void featuresAreReadFromACollectionOrFromLines(String form) throws IOException {
        List<Object> expected = row(7L, "Tromsø", shape("POINT Z (1 2 3)"));
        assertThat(rows(save("f.json", form.replaceAll("F\\b", FEATURE)))).containsExactly(expected, expected);
    }

    @Test
    void aLegacyCrsAppliesWhereverItStands() throws IOException {
        String late = "{\"features\":[" + FEATURE
                + "],\"crs\":{\"type\":\"name\",\"properties\":{\"name\":\"urn:ogc:def:crs:EPSG::25833\"}}}";

        assertThat(rows(save("late.geojson", late)).get(0)).endsWith(shape(25833, "POINT Z (1 2 3)"));
        assertThat(open(save("odd.geojson", late.replace("urn:ogc:def:crs:EPSG::25833", "LOCAL:7")))
                        .table()
                        .columns()
                        .get(2)
                        .options())
                .isEqualTo(Map.of(Column.CRS, "LOCAL:7"));
        assertThatThrownBy(() ->
                        read(folder.resolve("late.geojson"), "schema", block("fields", block("g", "geometry(4326)"))))
                .hasMessageContaining("crs makes it GEOMETRY(25833), not GEOMETRY(4326)");
    }

    @Test
    void jsonKeepsItsNestingAndEveryDigit() throws IOException {
        Path file = save("a.jsonl", """
                {"id": 12345678901234567890, "mixed": 1.50, "tags": [{"k": true}], "at": {"type": "Point", "coordinates": [1, 2]}}

                {"id": 1, "mixed": {"a": 1.0}, "tags": [], "zip": "00501"}
                """);

        assertThat(types(file))
                .containsExactly(
                        "id DECIMAL(20,0)",
                        "mixed STRING",
                        "tags ARRAY<ROW<k BOOLEAN>>",
                        "at GEOMETRY(4326)",
                        "zip STRING");
        assertThat(rows(file))
                .containsExactly(
                        row(
                                new BigDecimal("12345678901234567890"),
                                "1.50",
                                List.of(row(true)),
                                shape("POINT(1 2)"),
                                null),
                        row(BigDecimal.ONE, "{\"a\":1.0}", List.of(), null, "00501"));
    }

    @Test
    void aMarkdownFenceIsNamed() throws IOException {
        assertFault(save("a.csv", "```csv\n" + CSV + "```\n"), "line 1", "Markdown code fence");
        assertFault(save("b.csv", "```\r\na;b\r\n1;2\r\n```"), "line 1", "Markdown code fence");
        assertFault(save("c.csv", "The data:\n\n```csv\n" + CSV + "```\n"), "line 3", "Markdown code fence");
        assertFault(save("d.csv", CSV + "```\n"), "line 4", "Markdown code fence");
        assertThat(rows(save("e.csv", "code\n```\n"))).containsExactly(row("```"));
        assertThat(rows(save("f.txt", "```\n"))).containsExactly(row("```"));
    }

    @Test
    void aCutOffOrDamagedFileIsNamedWithThePlace() throws IOException {
        assertFault(save("a.csv", CSV.substring(0, CSV.length() - 12)), "line 3", "It has 3 fields", "cut off");
        assertFault(save("b.csv", CSV.substring(0, CSV.indexOf("Fiji"))), "line 3", "never closed");
        assertFault(save("c.csv", "a,b\n\"x\ny\",1\n1,2,3\n"), "line 4", "needs quotes");
        assertFault(save("l.csv", "a,b\n1,2\n3,\"x\"y\n"), "line 3", "closing quote of field 2");
        assertFault(save("d.jsonl", "{\"a\":1}\n{\"a\":"), "line 2", "cut off");
        assertFault(save("e.jsonl", "{\"a\":1}\n{\"a\":1,,}\n"), "line 2", "not JSON");
        assertFault(save("f.geojson", "{\"features\":[\n" + FEATURE + ",\n"), "line 3", "cut off");
        assertFault(
                save("g.geojson", FEATURE + "\n" + FEATURE.replace("[1,2,3]", "[1]")), "line 2", "column \"geometry\"");
        assertFault(Files.write(folder.resolve("h.csv.gz"), Arrays.copyOf(gzip(CSV), 50)), "line ", "cut off");
        assertFault(
                Files.write(folder.resolve("i.csv"), "a,b\n1,2\n".getBytes(StandardCharsets.UTF_16LE)),
                "line 1",
                "not UTF-8");
        assertFault(save("k.geojson", ""), "line 1", "cut off");
        assertFault(save("j.jsonl", "{\"a\":" + "[".repeat(5000)), "line 1", "nesting depth");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"", ""})
    void aRecordPastTheLimitIsRefusedBeforeItIsReadWhole(String quote) throws IOException {
        byte[] piece = gzip("x".repeat(1 << 20) + ",");
        Path file = Files.write(folder.resolve("long.csv.gz"), gzip("a,b\n1,2\n" + quote));
        for (int i = 0; i < 40; i++) {
            Files.write(file, piece, StandardOpenOption.APPEND);
        }
        Files.write(file, Arrays.copyOf(piece, 20), StandardOpenOption.APPEND);
        assertThatThrownBy(() -> read(file, "delimiter", ","))
                .hasMessageContainingAll("line 3", "longer than the limit");
    }

    @Test
    void textHasNoQuotesAndAMarkOverridesTheNamedEncoding() throws IOException {
        assertThat(rows(save("lines.txt", "\"a\n\uD800\uDC00\uD800\uDC01, b\n")))
                .containsExactly(row("\"a"), row("\uD800\uDC00\uD800\uDC01, b"));
        assertThat(read(save("marked.csv", "\uFEFF" + CSV), "encoding", "windows-1252", "read_columns", "name"))
                .startsWith(row("Tromsø"));
    }

    @Test
    void aFolderGivesItsVisibleFilesOfOneKind() throws IOException {
        save("a.csv", "c\n1\n");
        save("b.csv", "c\n2\n");
        save("_SUCCESS", "");
        save(".a.csv.crc", "x");
        save("README.txt", "Notes");

        assertThat(rows(folder)).containsExactly(row(1L), row(2L));
        assertThat(rows(folder + "/**/b*")).containsExactly(row(2L));
        assertThat(read(folder, "file_filter_pattern", "a\\..*")).containsExactly(row(1L));
        assertThatThrownBy(() -> open(folder + "/a.cvs"))
                .hasMessageContainingAll("no such file", "Did you mean \"a.csv\"");
    }

    @Test
    void stateOfFormat1Opens() throws IOException {
        try (InputStream sample = getClass().getResourceAsStream("splits-v1.bin")) {
            assertThat(new FileSplit.ListSerializer().deserialize(1, sample.readAllBytes()))
                    .containsExactly(
                            new FileSplit("/data/ø.csv", 1000, 1_700_000_000_000L, 42),
                            new FileSplit("/data/b.csv", 5, 6, 0));
        }
    }

    private static void assertFault(Path file, String place, String... reasons) {
        assertThatThrownBy(() -> rows(file))
                .isInstanceOf(JobException.class)
                .hasMessageStartingWith("cannot read " + file + ", " + place)
                .hasMessageContainingAll(reasons);
    }

    static List<List<Object>> read(Object path, Object... settings) {
        Options options = Options.of(
                "LocalFile",
                block(Stream.concat(Stream.of("path", path), Stream.of(settings))
                        .toArray()),
                SourceOptions.ALL);
        PlannedFiles source =
                PlannedFiles.plan(new SourceTableFactoryContext("LocalFile", options, JobMode.BATCH, "t"));
        List<List<Object>> rows = new ArrayList<>();
        source.openRows(TableId.of("t")).read(SourceRows.ALL, row -> rows.add(row.values()));
        return rows;
    }

    private Path save(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
