package rhumb.connector.file.source;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rhumb.connector.file.Fixtures.block;
import static rhumb.connector.file.Fixtures.row;
import static rhumb.connector.file.Fixtures.rows;
import static rhumb.connector.file.Fixtures.shape;
import static rhumb.connector.file.Fixtures.types;
import static rhumb.connector.file.source.TextFilesTest.read;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rhumb.spi.error.UserLog;
import rhumb.spi.option.Setting;

/** Files with odd cells and doubtful headers, and what the user is told of them. */
class UntidyFilesTest implements UserLog.Listener {
    private final Set<String> warnings = new LinkedHashSet<>();

    private final UserLog.Scope scope = UserLog.sendTo(this);

    @TempDir
    Path folder;

    @AfterEach
    void stopListening() {
        scope.close();
    }

    @Override
    public void warn(String message) {
        warnings.add(message);
    }

    @Override
    public void info(String message) {}

    @Test
    void yearsMayNameColumns() throws IOException {
        assertThat(rows(save("a.csv", "port,lon,lat,1990,2015\nSuva,178.4,-18.1,141000,178000\n")))
                .containsExactly(row("Suva", 178.4, -18.1, 141000L, 178000L, shape("POINT(178.4 -18.1)")));
        assertThat(types(save("b.csv", "land,2020,2000\nFJ,0.9,0.8\n")))
                .containsExactly("land STRING", "2020 DOUBLE", "2000 DOUBLE");
        assertThat(warnings).isEmpty();

        assertThat(types(save("c.csv", "land,2024-01-31\nFJ,7\n"))).containsExactly("land STRING", "2024-01-31 BIGINT");
        assertWarned("c.csv: line 1 is taken as the header", "csv_use_header_line = false");
        assertThat(rows(save("d.csv", "Ann,1985,2011,NA\nBo,1990,2015,3\n"))).hasSize(2);
        assertWarned("d.csv has no header", "csv_use_header_line = true");
    }

    @Test
    void anOptionSaysWhetherThereIsAHeader() throws IOException {
        Setting.Block schema = block("fields", block("a", "string", "b", "string"));

        assertThat(read(save("a.csv", "size,0.5\nS,1\n"), "csv_use_header_line", true))
                .containsExactly(row("S", 1L));
        assertThat(read(save("b.csv", "b,a\nx,y\n"), "csv_use_header_line", false))
                .containsExactly(row("b", "a"), row("x", "y"));
        assertThat(read(folder.resolve("b.csv"), "csv_use_header_line", false, "schema", schema))
                .containsExactly(row("b", "a"), row("x", "y"));
        assertThat(read(save("c.csv", "by,me\nb,a\nx,y\n"), "csv_use_header_line", true, "skip_header_row_number", 1))
                .containsExactly(row("x", "y"));
        assertThat(read(save("e.csv", "a,b\n1,2\n"), "csv_use_header_line", true, "skip_header_row_number", 1))
                .containsExactly(row(1L, 2L));
        assertThat(warnings).isEmpty();
        assertThatThrownBy(() -> read(save("d.csv", "p,q\nx,y\n"), "csv_use_header_line", true, "schema", schema))
                .hasMessageContaining("lacks the column \"a\"");
    }

    @ParameterizedTest
    @ValueSource(strings = {"NA,NA", "#N/A,2", "1,", "1,5o", "181,2", "1,902"})
    void anOddCoordinateCostsOnlyItsOwnPoint(String odd) throws IOException {
        Path file = save("a.csv", "lon,lat\n1,2\n" + odd + "\n180.00000000000003,4\n");

        assertThat(rows(file))
                .extracting(row -> row.get(2))
                .containsExactly(shape("POINT(1 2)"), null, shape("POINT(180.00000000000003 4)"));
        assertWarned("a.csv, line 3 holds", "point is null");
        assertThat(read(file, "longitude_column", "lon", "latitude_column", "lat"))
                .isEqualTo(rows(file));
    }

    @Test
    void coordinatesOfAnotherSystemAreNotTakenForDegrees() throws IOException {
        Path file = save("a.csv", "lon,lat\n597000,6643000\n598000,6644000\n");

        assertThat(types(file)).containsExactly("lon BIGINT", "lat BIGINT");
        assertWarned("no geometry column", "line 2");
        assertThat(read(file, "longitude_column", "lon", "latitude_column", "lat")
                        .get(0))
                .endsWith(shape(0, "POINT(597000 6643000)"));
    }

    @Test
    void aWordForNothingIsNullOnlyAmongValues() throws IOException {
        assertThat(rows(save("a.csv", "land,depth\nNO,1.5\nNA,NA\n"))).containsExactly(row("NO", 1.5), row("NA", null));
        assertWarned("column \"depth\"", "a.csv, line 3 holds \"NA\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1.5                  | about 2                        | STRING
            1234                 | 0501                           | STRING
            1234                 | 1,234                          | STRING
            1234                 | 123456789012345678901234567890123456789 | STRING
            true                 | maybe                          | STRING
            2024-02-29           | 2023-02-29                     | STRING
            2024-02-29T10:00:00Z | 2024-02-29T10:00:00+01:00      | STRING
            LINESTRING (0 0,1 1) | CIRCULARSTRING (0 0,1 1,2 0)   | STRING
            POINT (1 2)          | POINT (1 2                     | STRING
            POINT (1 2)          | POINT (1 200)                  | GEOMETRY(4326)
            POINT (1 2)          | SRID=3857;POINT (1 2)          | GEOMETRY(ANY)
            """)
    void aCellThatBearsOnItsColumnsTypeIsNamed(String usual, String odd, String type) throws IOException {
        Path file = save("a.csv", "id,c\n1,\"%s\"\n2,\"%s\"\n3,\"%1$s\"\n".formatted(usual, odd));

        assertThat(types(file)).endsWith("c " + type);
        assertWarned("column \"c\"", "a.csv, line 3 holds \"" + odd + "\"");
    }

    @Test
    void textsAndCodesNeedNoWarning() throws IOException {
        assertThat(rows(save("a.csv", "zip,word,,\n00501,1,,\n12345,one,,\n01002,two,,\n")))
                .startsWith(row("00501", "1"));
        assertThat(warnings).isEmpty();
    }

    @Test
    void aSpreadsheetsUnicodeTextIsReadOrItsRemedyGiven() throws IOException {
        byte[] saved = "\uFEFFlon\tlat\r\n\u22129,25\t38,5\r\n".getBytes(UTF_16LE);

        assertThat(rows(Files.write(folder.resolve("a.tsv"), saved)))
                .containsExactly(row(-9.25, 38.5, shape("POINT(-9.25 38.5)")));
        assertThat(warnings).isEmpty();
        rows(Files.write(folder.resolve("a.txt"), saved));
        assertWarned("a.txt is read as lines of text", "name it .tsv");
        assertThatThrownBy(() -> rows("C:\new\table.csv")).hasMessageContaining("in place of each backslash");
    }

    @Test
    void aPointThatMayGroupThousandsIsNamed() throws IOException {
        rows(save("a.csv", "town;people\nAue;16.012\n"));
        assertWarned("\"16.012\"", "may group thousands", "decimal_separator");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1.5                                  | "n/a"
            [1]                                  | 1
            {"a": true}                          | {"a": 1}
            {"type":"Point","coordinates":[1,2]} | {"type":"Circle","coordinates":[1,2]}
            """)
    void soIsAValueInJson(String usual, String odd) throws IOException {
        rows(save("a.jsonl", "{\"c\": %s}\n{\"c\": %s}\n{\"c\": %1$s}\n".formatted(usual, odd)));
        assertWarned("column \"c", "a.jsonl, line 2");
    }

    @Test
    void aTsvFileIsSplitAtTabsUnlessItPlainlyHasAnotherDelimiter() throws IOException {
        assertThat(rows(save("a.tsv", "route\nLINESTRING (1 2, 3 4)\nLINESTRING (1 2, 3 4, 5 6)\n")))
                .containsExactly(row(shape("LINESTRING(1 2, 3 4)")), row(shape("LINESTRING(1 2, 3 4, 5 6)")));
        assertThat(rows(save("b.tsv", "name\nLee, Ann\nDoe, Bo\n"))).containsExactly(row("Lee, Ann"), row("Doe, Bo"));
        assertThat(rows(save("c.tsv", "a,b,c\td\n1,2,3\t4\n"))).containsExactly(row("1,2,3", 4L));
        assertThat(rows(save("d.tsv", "a,b\n1,2\n"))).containsExactly(row(1L, 2L));
    }

    @ParameterizedTest
    @ValueSource(strings = {",", ";", "\t"})
    void moreFieldsThanASpreadsheetHasAreRefused(String delimiter) throws IOException {
        assertThatThrownBy(() -> rows(save("a.csv", delimiter.repeat(5_000_000))))
                .hasMessageContainingAll("a.csv, line 1", "limit of 16384 fields");
        String rest = delimiter.repeat(16_383) + "\n";
        assertThat(rows(save("b.csv", "a" + rest + "1" + rest))).containsExactly(row(1L));
    }

    /** The shapes are those that GDAL 3.13 reads. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            LineString | [[1,2,3,1600000000],[4,5,6,1600000009]] | LINESTRING Z (1 2 3, 4 5 6) | 1
            Point      | [1,2,3,"noon",7]                        | POINT Z (1 2 3)             | 1
            Point      | [1,2,null]                              | POINT (1 2)                 | 0
            """)
    void aPositionEndsWithItsHeight(String type, String coordinates, String wkt, int warned) throws IOException {
        assertThat(rows(save("a.geojson", "{\"type\":\"" + type + "\",\"coordinates\":" + coordinates + "}")))
                .containsExactly(row(shape(wkt)));
        assertThat(warnings).hasSize(warned).allMatch(warning -> warning.contains("more than three numbers"));
    }

    @Test
    void theOptionsForFoldersDoWhatTheySay() throws IOException {
        save("a.csv", "n\n1\n");
        Files.createDirectory(folder.resolve("year=2020"));
        save("year=2020/b.csv", "n\n2\n");
        Setting.Block schema = block("fields", block("n", "int"));

        assertThat(read(folder, "recursive_file_scan", false)).containsExactly(row(1L));
        assertThat(read(folder, "parse_partition_from_path", false)).containsExactly(row(1L), row(2L));
        assertThat(read(folder + "/*/*", "parse_partition_from_path", true, "schema", schema))
                .containsExactly(row(2, "2020"));
    }

    @ParameterizedTest
    @CsvSource({
        "sort_files_by_modification_time,false,true",
        "discovery_mode,once,continuous",
        "post_sync_action,none,delete"
    })
    void anOptionThatTheSourceLacksIsTakenOnlyWhereItChangesNothing(String option, String idle, String other)
            throws IOException {
        assertThat(read(save("a.csv", "n\n1\n"), option, idle)).containsExactly(row(1L));
        assertThatThrownBy(() -> read(folder, option, other))
                .hasMessageContainingAll(option, "would change the result");
    }

    private void assertWarned(String... parts) {
        assertThat(warnings).anySatisfy(warning -> assertThat(warning).contains(parts));
    }

    private Path save(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }
}
