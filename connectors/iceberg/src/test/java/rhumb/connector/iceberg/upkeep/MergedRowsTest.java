package rhumb.connector.iceberg.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.connector.iceberg.Fixtures;
import rhumb.connector.iceberg.IcebergWarehouseFactory;
import rhumb.connector.iceberg.position.LiveFile;
import rhumb.core.table.CatalogTable;
import rhumb.testing.Tables;

class MergedRowsTest {
    @Test
    void rowsBeyondTheHeapsShareComeInTheSameOrderAndLeaveNoFile(@TempDir Path folder, @TempDir Path scratch)
            throws IOException {
        CatalogTable points = Tables.table("world.places", "id INT", "site GEOMETRY(0)");
        Random random = new Random(3);
        new IcebergWarehouseFactory()
                .open(folder)
                .create(
                        points,
                        IntStream.range(0, 500)
                                .mapToObj(id -> new Object[] {
                                    id,
                                    id == 7
                                            ? null
                                            : Fixtures.shape(
                                                    0, "POINT(" + random.nextInt() + " " + random.nextInt() + ")")
                                })
                                .iterator());
        Table table = Fixtures.throughHadoop(folder, "world.places");
        MergedRows merged = new MergedRows(table, MetadataColumns.schemaWithRowLineage(table.schema()), scratch);
        List<LiveFile> files = List.copyOf(LiveFile.allOf(table, List.of()).values());

        List<StructLike> inMemory = all(merged.of(files, Long.MAX_VALUE));

        assertThat(inMemory)
                .hasSize(500)
                .last()
                .extracting(row -> row.get(0, Integer.class))
                .isEqualTo(7);
        assertThat(all(merged.of(files, 20_000))).isEqualTo(inMemory);
        assertThat(scratch).isEmptyDirectory();
    }

    private static List<StructLike> all(CloseableIterable<StructLike> rows) throws IOException {
        try (rows) {
            List<StructLike> all = new ArrayList<>();
            rows.forEach(all::add);
            return all;
        }
    }
}
