package rhumb.connector.postgres.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rhumb.connector.postgres.Fixtures;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.core.type.BasicType;
import rhumb.spi.error.JobException;
import rhumb.testing.PostgresClient;
import rhumb.testing.TestServers;

@Tag("server")
class PostgresCatalogTest {
    private final PostgresClient postgres = TestServers.postgres().newPostgisDatabase();

    @Test
    void aTableIsAsItWasDeclaredAndAsItsSavedSampleSays() throws Exception {
        postgres.execute("""
                CREATE SCHEMA "a.""b";
                CREATE TABLE parent (x int, y int, PRIMARY KEY (y, x)) PARTITION BY LIST (x);
                CREATE TABLE rest PARTITION OF parent DEFAULT;
                CREATE TABLE "a.""b"."T" (gone int, id int NOT NULL, code varchar(8) COLLATE "C" NOT NULL DEFAULT 'x',
                  twice int GENERATED ALWAYS AS (id * 2) STORED, place geometry(PointZ, 3857), tags numeric(4,1)[],
                  CONSTRAINT own PRIMARY KEY (id) INCLUDE (code), CONSTRAINT up FOREIGN KEY (twice, id) REFERENCES parent);
                CREATE UNIQUE INDEX backwards ON "a.""b"."T" (code DESC, id);
                CREATE UNIQUE INDEX partial ON "a.""b"."T" (code) WHERE id > 0;
                CREATE UNIQUE INDEX computed ON "a.""b"."T" (lower(code));
                ALTER TABLE "a.""b"."T" DROP gone;
                COMMENT ON COLUMN "a.""b"."T".code IS 'short'""");
        PostgresTable table = Fixtures.table(postgres, "\"a.\"\"b\".T");
        assertThat(table.indexes())
                .containsExactly(
                        new PostgresIndex("own", List.of("id"), true, false, true),
                        new PostgresIndex("backwards", List.of("code", "id"), false, false, false));
        assertThat(table.foreignKeys())
                .containsExactly(new ForeignKey(
                        "up", List.of("twice", "id"), Fixtures.id(postgres, "parent"), List.of("y", "x")));
        assertThat(table.replicaIdentity()).isEqualTo(new ReplicaIdentity(false, List.of("id")));
        assertThat(TableMapping.DEFAULT.map(table).column("code").orElseThrow())
                .isEqualTo(new Column(
                        "code", BasicType.STRING, false, 8L, null, "'x'::character varying", "short", Map.of()));
        assertThat(TableMapping.DEFAULT.map(table).column("place").orElseThrow().srid())
                .hasValue(3857);

        ObjectMapper json = new ObjectMapper();
        assertThat(PostgresTableJson.fromTree(json.readTree(table.toTree().toString())))
                .isEqualTo(table);
        assertThat(PostgresTableJson.fromTree(json.readTree(getClass().getResourceAsStream("table-v1.json"))))
                .usingRecursiveComparison()
                .ignoringFieldsMatchingRegexes("oid", ".*typeOid", ".*database")
                .isEqualTo(table);
    }

    @Test
    void aTableThatIsReplacedWhileItIsDescribedKeepsItsColumnsAndItsKey() throws Exception {
        String create = "CREATE TABLE t (id int PRIMARY KEY)";
        postgres.execute(create);
        TableId id = Fixtures.id(postgres, "t");
        FutureTask<Boolean> swaps = new FutureTask<>(
                () -> postgres.execute(
                        Collections.nCopies(200, "DROP TABLE t; " + create).toArray(String[]::new)),
                true);
        try (Connection connection = Fixtures.settings(postgres).open()) {
            new Thread(swaps).start();
            do {
                PostgresTable table =
                        CatalogQueries.tables(connection, List.of(id)).get(id);
                assertThat(table.columns()).hasSize(1);
                assertThat(table.replicaIdentity().columns()).containsExactly("id");
            } while (!swaps.isDone());
        }
        swaps.get();
    }

    @Test
    void theDigestChangesWithTheColumnsAndWithTheTableBehindTheName() throws SQLException {
        postgres.execute("CREATE TABLE t (a varchar(5))");
        Set<String> digests = new HashSet<>();
        try (Connection connection = Fixtures.settings(postgres).open()) {
            for (String change : List.of(
                    "SELECT 1",
                    "ALTER TABLE t ALTER a TYPE varchar(6)",
                    "ALTER TABLE t DROP a, ADD a varchar(6)",
                    "DROP TABLE t; CREATE TABLE t (a varchar(5))")) {
                postgres.execute(change);
                String digest = TableDefinition.digest(connection, Fixtures.id(postgres, "t"));
                assertThat(digest).isEqualTo(TableDefinition.digest(Fixtures.table(postgres, "t")));
                assertThat(digests.add(digest)).as(change).isTrue();
            }
        }
    }

    @Test
    void aPartitionedTableIsListedOnceAndHasTheIdentityThatAllItsPartitionsHave() {
        postgres.execute("""
                CREATE TABLE t (id int PRIMARY KEY, v text) PARTITION BY RANGE (id);
                CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (500);
                CREATE TABLE high PARTITION OF t DEFAULT;
                INSERT INTO t SELECT generate_series(0, 999); ANALYZE t;
                ALTER TABLE t REPLICA IDENTITY FULL; ALTER TABLE low REPLICA IDENTITY FULL""");
        TableId id = Fixtures.id(postgres, "t");
        try (PostgresCatalog catalog = new PostgresCatalog(Fixtures.settings(postgres))) {
            assertThat(catalog.listTables()).containsExactly(id);
            assertThat(catalog.estimatedRows(List.of(id))).containsEntry(id, 1000L);
            assertThat(catalog.table(id).replicaIdentity()).isEqualTo(new ReplicaIdentity(false, List.of("id")));
            postgres.execute("ALTER TABLE high REPLICA IDENTITY FULL");
            assertThat(catalog.table(id).replicaIdentity()).isEqualTo(new ReplicaIdentity(true, List.of("id", "v")));
            postgres.execute("ALTER TABLE high REPLICA IDENTITY NOTHING");
            assertThat(catalog.table(id).replicaIdentity()).isEqualTo(ReplicaIdentity.NOTHING);
        }
    }

    @Test
    void missingTablesMissingGrantsAndPoliciesThatHideRowsAreRefused() {
        PostgresClient user = postgres.newUser("");
        postgres.execute(
                "CREATE TABLE stores (id int PRIMARY KEY, secret text); GRANT SELECT (id) ON stores TO " + user.user());
        TableId id = Fixtures.id(postgres, "stores");
        try (PostgresCatalog catalog = new PostgresCatalog(Fixtures.settings(user))) {
            assertThatThrownBy(() -> catalog.table(Fixtures.id(postgres, "stoers")))
                    .hasMessageContaining("Did you mean \"" + id + "\"?");
            assertThatThrownBy(() -> catalog.table(Fixtures.id(postgres, "other.public.stores")))
                    .hasMessageContaining("a source of its own");
            assertThatThrownBy(() -> catalog.checkReadable(id)).hasMessageContainingAll("permission denied", "SELECT");
            postgres.execute(
                    "GRANT SELECT ON stores TO " + user.user(), "ALTER TABLE stores ENABLE ROW LEVEL SECURITY");
            assertThatThrownBy(() -> catalog.checkReadable(id))
                    .isInstanceOf(JobException.class)
                    .hasMessageContaining("BYPASSRLS");
            postgres.execute("ALTER ROLE " + user.user() + " BYPASSRLS");
            catalog.checkReadable(id);
        }
    }
}
