package rhumb.connector.iceberg.commit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.connector.iceberg.Fixtures;
import rhumb.connector.iceberg.catalog.CatalogSettings;
import rhumb.connector.iceberg.catalog.IcebergCatalog;
import rhumb.connector.iceberg.catalog.TableName;
import rhumb.connector.iceberg.write.Batch;
import rhumb.connector.iceberg.write.Boundary;
import rhumb.core.event.Resync;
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

        assertThat(saved.batches()).anyMatch(batch -> batch.key().equals(List.of(1)));
        assertThatThrownBy(() -> run.commit(List.of(new PendingCommit(
                        saved.step(),
                        saved.run(),
                        saved.checkpoint(),
                        1,
                        saved.table(),
                        Fixtures.throughHadoop(folder, "world.places").uuid(),
                        saved.batches()))))
                .hasMessageContainingAll("/lake/world/places/data/", "has been deleted since", "--from-scratch");
        assertThatThrownBy(() -> PendingCommit.serializer().deserialize(4, bytes))
                .hasMessageContaining("version 4");
    }

    @Test
    void aCommitOfVersion2OpensWithItsBoundary() throws IOException {
        assertThat(PendingCommit.serializer()
                        .deserialize(2, sample("commit-v2.json"))
                        .batches())
                .containsExactly(
                        Batch.at(new Boundary(Boundary.Kind.RESYNC_END, "5d41402abc4b3a76", 7, List.of("id"))));
    }

    @Test
    void aCommitOfVersion3OpensWithItsKey() throws IOException {
        assertThat(PendingCommit.serializer()
                        .deserialize(3, sample("commit-v3.json"))
                        .batches())
                .singleElement()
                .satisfies(batch -> {
                    assertThat(batch.key()).containsExactly(1);
                    assertThat(batch.keys()).isEmpty();
                    assertThat(batch.rowCount()).isEqualTo(2);
                });
    }

    /** The release wrote the sample's metadata with paths from the module's folder, so that it can be put back there. */
    @Test
    void theTableAndCheckpointOfRelease2a93946GoOnAndLoseTheirEqualityDeletes() throws Exception {
        Path lake = Path.of("target/lake-2a93946");
        org.apache.flink.util.FileUtils.deleteDirectory(lake.toFile());
        Path stored = Path.of(getClass().getResource("lake-2a93946").toURI());
        for (Path file :
                Fixtures.files(stored, "").stream().filter(Files::isRegularFile).toList()) {
            Path copy = lake.resolve(stored.relativize(file));
            Files.createDirectories(copy.getParent());
            Files.copy(file, copy);
        }
        Table table = IcebergCatalog.open(CatalogSettings.local(lake)).load(TableName.of(PLACES.id()));
        Snapshot released = table.currentSnapshot();
        assertThat(released.summary()).containsEntry(SnapshotSummary.TOTAL_EQ_DELETES_PROP, "2");
        List<PendingCommit> state =
                List.of(PendingCommit.serializer().deserialize(1, sample("lake-2a93946/pending-commit.json")));

        try (SinkRun run = new SinkRun(SinkRun.plan(lake, Changes.ALL, PLACES))) {
            run.commit(state);
            run.commit(state);
            table.refresh();
            assertThat(table.currentSnapshot().summary()).containsEntry(SnapshotSummary.TOTAL_EQ_DELETES_PROP, "0");
            assertThat(Fixtures.libraryRows(table))
                    .containsExactlyInAnyOrder(
                            List.of(1, "b"), List.of(3, "b"), List.of(5, "a"), List.of(6, "a"), List.of(7, "b"));

            run.write(
                            0,
                            new Resync(PLACES, 1, Resync.Phase.BEGIN, Resync.Kind.REREAD),
                            SinkRun.insert(PLACES, 5, "c"),
                            new Resync(PLACES, 1, Resync.Phase.END, Resync.Kind.REREAD))
                    .commit();
        }
        table.refresh();
        assertThat(Fixtures.libraryRows(table)).containsExactly(List.of(5, "c"));
        assertThat(table.snapshots()).contains(released);
    }

    private byte[] sample(String name) throws IOException {
        try (InputStream in = getClass().getResourceAsStream(name)) {
            return in.readAllBytes();
        }
    }
}
