package rhumb.connector.iceberg.commit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.connector.iceberg.Fixtures;
import rhumb.connector.iceberg.write.Batch;
import rhumb.connector.iceberg.write.Boundary;
import rhumb.core.table.CatalogTable;
import rhumb.spi.Changes;
import rhumb.testing.Tables;

class SavedCommitTest {
    private static final CatalogTable PLACES = Tables.table("world.places", "id* INT", "zone STRING");

    @Test
    void aCommitOfVersion1OpensAndIsKnownToItsTable(@TempDir Path folder) throws IOException {
        SinkRun run = new SinkRun(SinkRun.plan(folder, Changes.ALL, PLACES, "iceberg.table.partition-keys=zone"));
        run.write(0, SinkRun.insert(PLACES, 1, "a")).commit();
        byte[] bytes = sample("commit-v1.json");
        PendingCommit saved = PendingCommit.serializer().deserialize(1, bytes);
        assertThat(CommitLog.admit(
                        Map.of("rhumb.commits.v1." + saved.step(), new String(sample("commits-v1.json"), UTF_8)),
                        saved))
                .isEmpty();

        Table table = Fixtures.throughHadoop(folder, "world.places");
        run.commit(List.of(new PendingCommit(
                saved.step(),
                saved.run(),
                saved.checkpoint(),
                saved.writtenAt(),
                saved.table(),
                table.uuid(),
                saved.batches())));

        table.refresh();
        assertThat(table.currentSnapshot().summary())
                .containsEntry(SnapshotSummary.TOTAL_RECORDS_PROP, "1")
                .containsEntry(SnapshotSummary.TOTAL_EQ_DELETES_PROP, "2");
        try (CloseableIterable<FileScanTask> files = table.newScan().planFiles()) {
            assertThat(files)
                    .singleElement()
                    .extracting(task -> task.file().location())
                    .asString()
                    .startsWith("/lake/world/places/data/zone=b/");
        }
        assertThatThrownBy(() -> PendingCommit.serializer().deserialize(3, bytes))
                .hasMessageContaining("version 3");
    }

    @Test
    void aCommitOfVersion2OpensWithItsBoundary() throws IOException {
        assertThat(PendingCommit.serializer()
                        .deserialize(2, sample("commit-v2.json"))
                        .batches())
                .containsExactly(
                        Batch.at(new Boundary(Boundary.Kind.RESYNC_END, "5d41402abc4b3a76", 7, List.of("id"))));
    }

    private byte[] sample(String name) throws IOException {
        try (InputStream in = getClass().getResourceAsStream(name)) {
            return in.readAllBytes();
        }
    }
}
