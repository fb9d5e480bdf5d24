package rhumb.connector.mysql.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rhumb.connector.mysql.Fixtures;
import rhumb.connector.mysql.cdc.binlog.BinlogAccess;
import rhumb.connector.mysql.cdc.binlog.BinlogOffset;
import rhumb.connector.mysql.cdc.binlog.BinlogQueries;
import rhumb.connector.mysql.cdc.binlog.TransactionListener;
import rhumb.connector.mysql.schema.MySqlCatalog;
import rhumb.core.table.TableId;
import rhumb.testing.MySqlClient;
import rhumb.testing.TestServers;

@Tag("server")
class StatementWritesTest {
    private final MySqlClient shop = TestServers.mysql().newDatabase();
    private final MySqlClient other = TestServers.mysql().newDatabase();
    private final TableId orders = TableId.of(shop.databaseName(), "orders");

    StatementWritesTest() {
        shop.execute("CREATE TABLE orders (id INT PRIMARY KEY, v INT)", "INSERT INTO orders VALUES (1, 1)");
        other.execute("CREATE TABLE orders (id INT)");
    }

    @Test
    void aStatementSurelyWritesTheOneTableThatItNames() throws Exception {
        assertThat(logged(
                        shop,
                        "insert ignore into `orders` values (2, 2)",
                        " /* why */ -- a\n# b\n UPDATE LOW_PRIORITY orders AS o SET v = 3",
                        "REPLACE " + orders + " SET id = 4",
                        "/*!50001 DELETE FROM orders WHERE id = 4 */",
                        "DELETE FROM orders"))
                .hasSize(5)
                .allMatch(writes -> writes.surelyWrites(orders));
    }

    @Test
    void whatATriggerViewFunctionOrForeignKeyWritesIsNotCleared() throws Exception {
        other.execute(
                "CREATE TABLE audited (id INT)",
                "CREATE TRIGGER follow AFTER INSERT ON audited FOR EACH ROW UPDATE " + orders + " SET v = v + 1",
                "CREATE VIEW shown AS SELECT * FROM " + orders,
                "CREATE FUNCTION bump() RETURNS INT DETERMINISTIC BEGIN UPDATE " + orders
                        + " SET v = v + 1; RETURN 1; END",
                "CREATE TABLE parent (id INT PRIMARY KEY)",
                "INSERT INTO parent VALUES (1)",
                "ALTER TABLE " + orders + " ADD FOREIGN KEY (id) REFERENCES " + other.databaseName()
                        + ".parent (id) ON DELETE CASCADE");

        assertThat(logged(
                        other,
                        "INSERT INTO audited VALUES (1)",
                        "UPDATE shown SET v = v + 1",
                        "DO bump()",
                        "INSERT INTO orders VALUES (bump())",
                        "UPDATE orders a JOIN " + orders + " b SET b.v = 0",
                        "WITH one AS (SELECT 1) UPDATE " + orders + " SET v = 7",
                        "DELETE FROM parent"))
                .hasSize(7)
                .allMatch(writes -> writes.mayWrite(orders) && !writes.surelyWrites(orders));
    }

    @Test
    void statementsInOtherDatabasesAndThoseOfPtTableChecksumAreHarmless() throws Exception {
        String columns = "db, tbl, chunk, chunk_index, lower_boundary, upper_boundary, this_cnt, this_crc";
        String create = "CREATE TABLE checksums (" + columns.replace(",", " TEXT,") + " TEXT, chunk_time FLOAT)";
        other.execute(create);
        shop.execute(create, "CREATE TABLE items (o INT, FOREIGN KEY (o) REFERENCES orders (id))");
        String where = " WHERE db = '" + shop.databaseName() + "' AND tbl = 'orders'";
        List<String> statements =
                new ArrayList<>(List.of("INSERT INTO " + other.databaseName() + ".orders VALUES (1)"));
        for (MySqlClient home : List.of(other, shop)) {
            String checksums = "`" + home.databaseName() + "`.`checksums`";
            statements.addAll(List.of(
                    "DELETE FROM " + checksums + where,
                    "REPLACE INTO " + checksums + " (" + columns + ") SELECT '" + shop.databaseName()
                            + "', 'orders', '1', NULL, NULL, NULL, COUNT(*) AS cnt, BIT_XOR(CRC32(CONCAT_WS('#', `id`, `v`))) AS crc FROM "
                            + orders + " /*checksum table*/",
                    "UPDATE " + checksums + " SET chunk_time = '0.003'" + where + " AND chunk = '1'"));
        }

        assertThat(logged(shop, statements.toArray(String[]::new)))
                .hasSize(7)
                .noneMatch(writes -> writes.mayWrite(orders));
    }

    @Test
    void ddlThatHoldsAChangeOfRowsMakesNone() throws Exception {
        assertThat(logged(
                        shop,
                        "/* update */ ALTER TABLE orders ADD w INT",
                        "CREATE PROCEDURE p() DELETE FROM orders",
                        "CREATE VIEW v AS SELECT COUNT(*) FROM orders"))
                .isEmpty();
    }

    /** What is made of the binlog of a session that logs statements, by a user who sees only the job's database. */
    private List<StatementWrites> logged(MySqlClient session, String... statements) throws Exception {
        List<StatementWrites> found = new ArrayList<>();
        try (BinlogAccess access = new BinlogAccess(Fixtures.settings(shop));
                MySqlCatalog catalog = new MySqlCatalog(Fixtures.settings(shop))) {
            MySqlSchemas schemas = MySqlSchemas.of(
                    catalog.traits(),
                    catalog.databaseCollations(),
                    catalog.findAll(List.of(orders, TableId.of(shop.databaseName(), "checksums")))
                            .values());
            BinlogQueries queries = new BinlogQueries(access.connect());
            BinlogOffset start = queries.end();
            session.execute(Stream.concat(
                            Stream.of(
                                    "SET binlog_format = STATEMENT, time_zone = '+01:00', auto_increment_increment = 2, lc_time_names = 'de_DE'"),
                            Stream.of(statements))
                    .toArray(String[]::new));
            access.scan(queries.serverUuid(), start, queries.end(), new TransactionListener() {
                @Override
                public void statement(DdlStatement statement) {
                    if (statement.database().equals(session.databaseName())) {
                        StatementWrites.of(statement, schemas).ifPresent(found::add);
                    }
                }
            });
        }
        return found;
    }
}
