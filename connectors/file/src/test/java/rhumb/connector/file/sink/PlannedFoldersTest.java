package rhumb.connector.file.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rhumb.testing.Tables.table;

import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.connector.file.Fixtures;
import rhumb.core.table.CatalogTable;
import rhumb.testing.Tables;
import rhumb.testing.sink.SinkDriver;
import rhumb.testing.sink.SinkJob;

class PlannedFoldersTest {
    @TempDir
    Path folder;

    @Test
    void whatFilesCannotHoldIsRefusedWhenPlanning() {
        assertThatThrownBy(() -> write("file_format_type", "parquet", table("t", "g GEOMETRY(ANY)")))
                .hasMessageContainingAll("column \"g\" is GEOMETRY(ANY)", "CAST(g AS GEOMETRY(4326))");
        assertThatThrownBy(() -> write("file_format_type", "geojson", table("t", "g GEOMETRY(3857)")))
                .hasMessageContainingAll("only SRID 4326", "ST_Transform(g, 4326)");
        assertThatThrownBy(() -> write("partition_by", "idd", table("t", "id int")))
                .hasMessageContainingAll("partition_by names \"idd\"", "Did you mean \"id\"");
        assertThatThrownBy(() -> write("file_format_type", "csv", table("a", "id int"), table("b", "id date")))
                .hasMessageContainingAll("their columns differ", "${table_name}");
        assertThat(folder.resolve("out")).doesNotExist();
    }

    @Test
    void aSecondRunAppendsOnlyWhenToldToAndUnderTheValidationMode() {
        CatalogTable wide = table("t", "id int", "name string");
        CatalogTable narrow = table("t", "id int");
        write("batch_size", "9", wide);

        assertThatThrownBy(() -> write("batch_size", "9", wide)).hasMessageContaining("already holds rows");
        assertThatThrownBy(() ->
                        write(Map.of("data_save_mode", "APPEND_DATA", "schema-validation-mode", "strict"), narrow))
                .hasMessageContainingAll("schema-validation-mode = strict", "not in the input");
        write("data_save_mode", "APPEND_DATA", narrow);
        assertThat(Fixtures.rows(folder.resolve("out")))
                .containsExactlyInAnyOrder(Fixtures.row(1, "1"), Fixtures.row(1, null));
    }

    private void write(String option, String value, CatalogTable... tables) {
        write(Map.of(option, value), tables);
    }

    /** A row of ones for the first table, as Parquet unless the settings say otherwise. */
    private void write(Map<String, String> settings, CatalogTable... tables) {
        Map<String, Object> options =
                new HashMap<>(Map.of("path", folder.resolve("out"), "file_format_type", "parquet"));
        options.putAll(settings);
        try (SinkDriver sink =
                SinkJob.of(new LocalFileSinkFactory(), folder.resolve("state")).start(options, tables)) {
            sink.write(Tables.row(
                            tables[0],
                            Collections.nCopies(tables[0].columns().size(), "1").toArray()))
                    .checkpoint();
        }
    }
}
