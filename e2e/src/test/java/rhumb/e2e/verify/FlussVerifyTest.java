package rhumb.e2e.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.fluss.client.Connection;
import org.apache.fluss.client.ConnectionFactory;
import org.apache.fluss.client.table.writer.UpsertWriter;
import org.apache.fluss.config.Configuration;
import org.apache.fluss.metadata.DatabaseDescriptor;
import org.apache.fluss.metadata.Schema;
import org.apache.fluss.metadata.TableDescriptor;
import org.apache.fluss.metadata.TablePath;
import org.apache.fluss.row.BinaryString;
import org.apache.fluss.row.GenericRow;
import org.apache.fluss.row.InternalRow;
import org.apache.fluss.types.DataTypes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Rhumb;
import rhumb.e2e.Running;
import rhumb.engine.status.Phase;
import rhumb.engine.status.StatusReader;
import rhumb.engine.verify.Verification;
import rhumb.testing.Await;
import rhumb.testing.MySqlClient;
import rhumb.testing.TestServers;

class FlussVerifyTest {
    private static final TablePath PLACES = TablePath.of("verified", "places");
    private static final int NAME = 1;
    private static final int LOCATION = 6;

    private static Connection fluss;

    @TempDir
    Path folder;

    private final MySqlClient mysql = Jobs.places();

    @BeforeAll
    static void connect() {
        fluss = ConnectionFactory.createConnection(
                Configuration.fromMap(Map.of("bootstrap.servers", TestServers.fluss())));
    }

    @AfterAll
    static void disconnect() throws Exception {
        fluss.close();
    }

    @Test
    void rowsChangedBehindTheJobsBackAreFoundExactlyAndMendedAlsoWhileItWrites() throws Exception {
        Rhumb job = Jobs.streaming(
                folder,
                mysql,
                "Fluss { bootstrap.servers = \"%s\", database = verified, bucket.num = 2 }"
                        .formatted(TestServers.fluss()));
        job.runUntilCaughtUp().assertDone();
        Await.await(
                "a snapshot of a bucket",
                () -> fluss.getAdmin()
                        .getLatestKvSnapshots(PLACES)
                        .get()
                        .getSnapshotId(0)
                        .isPresent());
        UpsertWriter writer = fluss.getTable(PLACES).newUpsert().createWriter();
        byte[] metreAway = mysql.value(byte[].class, "SELECT ST_AsWKB(POINT(0.75, 48.000009))");
        writer.delete(changed(1, 0, 1)).get();
        writer.upsert(changed(2, NAME, BinaryString.fromString("altered"))).get();
        writer.upsert(changed(3, LOCATION, metreAway)).get();
        writer.upsert(changed(4, 0, 9999)).get();
        // This takes an offset of the log, and leaves no record there.
        writer.delete(changed(4, 0, 8888)).get();
        String[] differences = {"missing 1", "different 2 name", "different 3 location", "extra 9999"};

        Report found = Report.of(job).assertFound(1, differences);
        assertThat(found.count("checked")).isEqualTo(Jobs.PLACES);
        assertThat(found.result().out()).contains("48.000009");

        try (Running running = job.start()) {
            running.await(
                    "the job streams",
                    () -> StatusReader.read(job.state())
                            .filter(status -> status.phase() == Phase.STREAMING)
                            .isPresent());
            try (SteadyWrites unused = new SteadyWrites(mysql)) {
                Report.of(job, "--repair").assertFound(1, differences);
            }
            assertThat(row(9999)).as("another program's row").isNotNull();
            Report.of(job, "--repair", "--delete-others").assertFound(0, "extra 9999");
            assertThat(row(9999)).isNull();
            assertThat(name(2)).isEqualTo("Zürich \"2");

            writer.upsert(changed(2, NAME, BinaryString.fromString("altered"))).get();
            Verification repair = Race.repair(
                    job,
                    () -> {
                        mysql.execute("UPDATE places SET name = 'newer' WHERE id = 2");
                        running.await("the job has written", () -> name(2).equals("newer"));
                    },
                    () -> assertThat(name(2))
                            .as("Fluss has no conditional write")
                            .isEqualTo("Zürich \"2"));
            assertThat(repair.total().repaired()).isEqualTo(1);
            assertThat(name(2)).isEqualTo("newer");
            Report.of(job).assertClean();
        }
    }

    @Test
    void aPartitionedTableIsComparedInItsOwnColumnsAndTypes() throws Exception {
        mysql.execute("DROP TABLE places", """
                CREATE TABLE visits (region VARCHAR(9), id INT, day DATE, dropped INT, took TIME, at TIMESTAMP(3) NULL,
                  small INT, PRIMARY KEY (region, id, day))""", """
                INSERT INTO visits VALUES ('north', 1, '2024-02-29', 7, '10:00:01', '2024-01-01 00:00:00.5', 1),
                  ('south', 1, '2024-03-01', 7, NULL, NULL, 1), ('south', 2, '2024-03-01', 7, NULL, NULL, 1)""");
        fluss.getAdmin()
                .createDatabase("verified", DatabaseDescriptor.EMPTY, true)
                .get();
        Schema schema = Schema.newBuilder()
                .column("id", DataTypes.BIGINT())
                .column("region", DataTypes.STRING())
                .column("day", DataTypes.TIMESTAMP(0))
                .column("took", DataTypes.TIME())
                .column("at", DataTypes.TIMESTAMP_LTZ(3))
                .column("small", DataTypes.TINYINT())
                .column("padded", DataTypes.ARRAY(DataTypes.INT()))
                .primaryKey("region", "id", "day")
                .build();
        fluss.getAdmin()
                .createTable(
                        TablePath.of("verified", "visits"),
                        TableDescriptor.builder()
                                .schema(schema)
                                .partitionedBy("region")
                                .distributedBy(1)
                                .build(),
                        false)
                .get();
        Rhumb job = Jobs.batch(
                folder,
                mysql,
                "",
                "Fluss { bootstrap.servers = \"%s\", database = verified, schema-validation-mode = permissive }"
                        .formatted(TestServers.fluss()));
        job.run().assertDone();
        Report.of(job).assertClean();
        mysql.execute(
                "UPDATE visits SET dropped = 8",
                "UPDATE visits SET took = '10:00:02' WHERE region = 'north'",
                "UPDATE visits SET small = 300 WHERE region = 'south' AND id = 1",
                "UPDATE visits SET region = 'west' WHERE id = 2");
        String refused = "different south,1,2024-03-01T00:00:00";

        Report.of(job, "--repair")
                .assertFound(
                        1,
                        "different north,1,2024-02-29T00:00:00 took",
                        refused,
                        "extra south,2,2024-03-01T00:00:00",
                        "missing west,2,2024-03-01T00:00:00");

        assertThat(Report.of(job).assertFound(1, refused).result().out()).contains("300 does not fit TINYINT");
    }

    private static InternalRow row(int id) {
        return fluss.getTable(PLACES)
                .newLookup()
                .createLookuper()
                .lookup(GenericRow.of(id))
                .join()
                .getSingletonRow();
    }

    private static String name(int id) {
        return row(id).getString(NAME).toString();
    }

    private static InternalRow changed(int id, int column, Object value) {
        InternalRow row = row(id);
        Object[] values = Stream.of(InternalRow.createFieldGetters(
                        fluss.getTable(PLACES).getTableInfo().getRowType()))
                .map(getter -> getter.getFieldOrNull(row))
                .toArray();
        values[column] = value;
        return GenericRow.of(values);
    }
}
