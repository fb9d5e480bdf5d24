package rhumb.connector.fluss;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rhumb.testing.FlussDatabase.layout;
import static rhumb.testing.Tables.row;
import static rhumb.testing.Tables.table;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.core.event.Event;
import rhumb.core.event.SchemaChange;
import rhumb.core.table.CatalogTable;
import rhumb.spi.error.OutageException;
import rhumb.testing.Await;
import rhumb.testing.FlussCluster;
import rhumb.testing.FlussDatabase;
import rhumb.testing.sink.SinkDriver;
import rhumb.testing.sink.SinkJob;

@Tag("server")
@Order(1)
class FlussOutageTest {
    private static final CatalogTable BEFORE = table("places", "id* INT", "name STRING");
    private static final CatalogTable AFTER = table("places", "id* INT", "name STRING", "gate GEOMETRY(3857)");

    @Test
    void aTabletServersRestartIsAnOutageAfterWhichTheRowsAroundAnAddedColumnComeAgain(@TempDir Path folder)
            throws Exception {
        Event[] tail = {
            row(BEFORE, 2, "b"), new SchemaChange(BEFORE, AFTER, 1, Map.of()), row(AFTER, 3, "c", "POINT(1 2)")
        };
        try (FlussCluster cluster = FlussCluster.start()) {
            FlussDatabase fluss = new FlussDatabase(cluster.bootstrapServers(), "world");
            Map<String, ?> options =
                    fluss.options("schema-validation-mode", "strict", "client.config.client.request-timeout", "3s");
            fluss.create("places", layout("id INT; name STRING", "id").distributedBy(2));
            // The test's own client may give the server up.
            fluss.disconnect();
            try (SinkDriver sink = SinkJob.of(new FlussSinkFactory(), folder).start(options, BEFORE)) {
                // A new table may take longer than the short time-out to get its leaders.
                Await.eventually(
                        "the first row to be acknowledged",
                        () -> sink.crash()
                                .write(row(BEFORE, 1, "a"))
                                .checkpoint()
                                .write(tail));
                cluster.tabletServer().stop();
                assertThatThrownBy(() -> sink.write(row(AFTER, 4, "d", null)).checkpoint())
                        .isInstanceOf(OutageException.class)
                        .hasMessageContaining("cannot write");

                cluster.tabletServer().restart();
                Await.eventually(
                        "the rows to be acknowledged",
                        () -> sink.crash()
                                .write(tail)
                                .write(row(AFTER, 4, "d", null))
                                .checkpoint());
            }
            FlussDatabase after = new FlussDatabase(cluster.bootstrapServers(), "world");
            assertThat(after.rows("places"))
                    .containsExactlyInAnyOrder(
                            Arrays.asList(1, "a", null), Arrays.asList(2, "b", null),
                            List.of(3, "c", "0101000000000000000000F03F0000000000000040"), Arrays.asList(4, "d", null));
            assertThat(after.info("places").getCustomProperties().toMap())
                    .containsEntry("rhumb.column.gate.srid", "3857");
            after.disconnect();
        }
    }
}
