package rhumb.connector.mysql.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rhumb.cdc.state.KeyRange;
import rhumb.connector.mysql.Fixtures;
import rhumb.connector.mysql.range.TableScan;
import rhumb.connector.mysql.schema.Generation;
import rhumb.connector.mysql.schema.MySqlCatalog;
import rhumb.connector.mysql.schema.MySqlColumn;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.connector.mysql.schema.TableMapping;
import rhumb.core.table.TableId;
import rhumb.spi.error.OutageException;
import rhumb.testing.MySqlClient;
import rhumb.testing.TestServers;

@Tag("server")
class MySqlSchemasTest {
    private final MySqlClient mysql = TestServers.mysql().newDatabase();
    private final String database = mysql.databaseName();
    private final MySqlCatalog catalog = new MySqlCatalog(Fixtures.settings(mysql));
    private MySqlSchemas schemas = MySqlSchemas.of(catalog.traits(), catalog.databaseCollations(), List.of());

    @AfterEach
    void closeCatalog() {
        catalog.close();
    }

    private List<TableChange> apply(String sql) {
        return apply(DdlStatement.of(sql, database));
    }

    private List<TableChange> apply(DdlStatement statement) {
        Applied applied = schemas.apply(statement);
        schemas = applied.schemas();
        return applied.changes();
    }

    private TableId id(String table) {
        return TableId.of(database, table);
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = MySqlSchemasTest.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    /** The catalog respells expressions and binary defaults, so only whether there is a default is compared there. */
    private static List<String> facts(Collection<MySqlTable> tables) {
        return tables.stream()
                .flatMap(table -> Stream.concat(
                                Stream.of(
                                        table.columnNames(),
                                        table.indexes(),
                                        table.foreignKeys(),
                                        table.engine(),
                                        table.collation(),
                                        table.comment()),
                                table.columns().stream()
                                        .map(column -> column.generated()
                                                ? new MySqlColumn(
                                                        column.name(),
                                                        column.type(),
                                                        column.collation(),
                                                        column.nullable(),
                                                        column.srid(),
                                                        new Generation("", !column.virtual()),
                                                        column.autoIncrement(),
                                                        column.invisible(),
                                                        column.defaultValue(),
                                                        column.comment())
                                                : column)
                                        .map(column -> column.name().startsWith("x_") && column.defaultValue() != null
                                                ? column.withDefault("")
                                                : column))
                        .map(fact -> table.id().table() + ": " + fact))
                .toList();
    }

    private void runAndCompare(String mode, DdlStatement statement) {
        mysql.execute("SET sql_mode = '" + mode + "'", statement.sql());
        assertThat(apply(statement)).as(statement.sql()).noneMatch(TableChange.NotUnderstood.class::isInstance);
        List<TableId> tables =
                mysql.column(String.class, "SHOW TABLES").stream().map(this::id).toList();
        List<String> expected = facts(catalog.tables(tables));
        List<String> actual = facts(schemas.tables());
        assertThat(Stream.concat(
                        expected.stream().filter(fact -> !actual.contains(fact)).map(fact -> "\nMySQL " + fact),
                        actual.stream().filter(fact -> !expected.contains(fact)).map(fact -> "\nRhumb " + fact)))
                .as(statement.sql())
                .isEmpty();
    }

    @Test
    void afterEachOfManyStatementsTheSchemasEqualTheServers() throws IOException {
        for (String sql : resource("statements.sql").strip().split(";\n", -1)) {
            runAndCompare("", DdlStatement.of(sql.replace("$db", database), database));
        }
        runAndCompare(
                "ANSI_QUOTES,NO_BACKSLASH_ESCAPES,REAL_AS_FLOAT",
                new DdlStatement(
                        "CREATE TABLE \"a\"\"b\" (\"r\" REAL, e ENUM('\\', 'a\\n'))",
                        database,
                        DdlStatement.ANSI_QUOTES | DdlStatement.NO_BACKSLASH_ESCAPES | DdlStatement.REAL_AS_FLOAT,
                        0,
                        null));
        assertThat(MySqlSchemas.fromTree(schemas.toTree()).tables())
                .hasSizeGreaterThan(5)
                .containsExactlyInAnyOrderElementsOf(schemas.tables());
    }

    @Test
    void aGeneratedInvisiblePrimaryKeyIsAColumnAndTheKey() {
        mysql.execute("SET sql_generate_invisible_primary_key = ON", "CREATE TABLE t (a INT)");

        apply((String) mysql.query("SHOW CREATE TABLE t").get(0).get(1));

        MySqlTable table = catalog.table(id("t"));
        assertThat(table.identifyingIndex().orElseThrow().columns()).containsExactly("my_row_id");
        assertThat(schemas.table(id("t"))).contains(table);
    }

    @Test
    void eachStatementSaysWhatItDidToWhichTable() {
        apply("CREATE TABLE t (id INT PRIMARY KEY)");
        apply("CREATE TABLE shadow (id INT PRIMARY KEY, more INT)");

        assertThat(apply("RENAME TABLE t TO passing, shadow TO t, passing TO shadow"))
                .containsExactly(
                        new TableChange.Renamed(id("shadow"), id("t")), new TableChange.Renamed(id("t"), id("shadow")));
        assertThat(((TableChange.Altered) apply("ALTER TABLE t CHANGE id more INT, CHANGE more id INT")
                                .get(0))
                        .renamedColumns())
                .isEqualTo(Map.of("id", "more", "more", "id"));
        assertThat(apply("truncate t")).containsExactly(new TableChange.Truncated(id("t")));
        assertThat(apply("ALTER TABLE t TRUNCATE PARTITION ALL")).containsExactly(new TableChange.Truncated(id("t")));
        assertThat(apply("ALTER TABLE t DROP PARTITION p"))
                .containsExactly(new TableChange.RowsMoved(id("t"), "DROP PARTITION"));
        assertThat(apply("ALTER TABLE unseen EXCHANGE PARTITION p WITH TABLE t"))
                .flatMap(TableChange::tables)
                .containsExactly(id("unseen"), id("t"));
        assertThat(apply("DROP DATABASE " + database))
                .containsExactly(
                        new TableChange.Dropped(id("shadow")),
                        new TableChange.Dropped(id("t")),
                        new TableChange.DatabaseDropped(database));
    }

    @Test
    void whatIsNotUnderstoodMakesOnlyItsOwnTablesUnknown() {
        for (String sql : List.of(
                "/* TABLE kept */ ALTER TABLE `t` FROBNICATE 'TABLE kept'",
                "ALTER TABLE " + database + ".t DROP absent",
                "CREATE TABLE t AS SELECT * FROM kept",
                "ALTER TABLE t CONVERT TO CHARSET latin1",
                "CREATE INDEX i ON t (id) SIDEWAYS",
                "ALTER IGNORE TABLE t ADD UNIQUE (id)",
                "SHUFFLE TABLE t",
                "ALTER TABLE t ADD c INT DEFAULT " + "(".repeat(5000))) {
            apply("CREATE TABLE t (id INT, e ENUM('é'))");
            apply("CREATE TABLE kept (id INT)");

            assertThat(apply(sql))
                    .as(sql)
                    .singleElement()
                    .isInstanceOf(TableChange.NotUnderstood.class)
                    .extracting(TableChange::tables)
                    .isEqualTo(List.of(id("t")));
            assertThat(schemas.tables()).map(MySqlTable::id).containsExactly(id("kept"));
        }
        for (String sql : List.of(
                "",
                "BEGIN",
                "CREATE TEMPORARY TABLE kept (a INT)",
                "DROP /*!40005 TEMPORARY */ TABLE kept",
                "RENAME USER kept TO b",
                "ANALYZE TABLE kept",
                "OPTIMIZE TABLE kept",
                "FLUSH TABLES kept",
                "CREATE VIEW v AS TABLE kept")) {
            assertThat(apply(sql)).as(sql).isEmpty();
        }
    }

    @Test
    void anAlterSaysWhetherExistingRowsReadDifferently() {
        Function<String, List<String>> rewrites = clause -> {
            apply(
                    "CREATE TABLE t (i INT, v VARCHAR(9) CHARSET latin1, e ENUM('a', 'b'), s SET('a', 'b'), f FLOAT, d DECIMAL(5,2), w DATETIME(3), b BINARY(2))");
            return ((TableChange.Altered) apply("ALTER TABLE t " + clause).get(0)).rewrites();
        };

        assertThat(List.of(
                        "ADD n INT",
                        "ADD n INT DEFAULT NULL FIRST",
                        "MODIFY i BIGINT AFTER v",
                        "MODIFY i DECIMAL(10)",
                        "MODIFY v TEXT",
                        "MODIFY v VARCHAR(9) CHARSET utf8mb4",
                        "MODIFY e ENUM('a', 'b', 'c')",
                        "MODIFY s SET('a', 'b', 'c')",
                        "MODIFY d DECIMAL(7,2)",
                        "ENGINE = InnoDB, ROW_FORMAT = COMPRESSED, DEFAULT CHARACTER SET latin1",
                        "DISCARD TABLESPACE",
                        "REMOVE PARTITIONING",
                        "REORGANIZE PARTITION p INTO (PARTITION p VALUES LESS THAN (5), PARTITION q VALUES LESS THAN MAXVALUE)",
                        "MODIFY w DATETIME(6)",
                        "ALTER i SET DEFAULT 5",
                        "ADD INDEX (i)"))
                .allSatisfy(clause -> assertThat(rewrites.apply(clause)).isEmpty());
        assertThat(List.of(
                        "ADD n INT DEFAULT 0",
                        "ADD n INT NOT NULL",
                        "ADD n INT AS (i + 1)",
                        "DROP i",
                        "RENAME COLUMN i TO j",
                        "MODIFY i TINYINT",
                        "MODIFY i INT UNSIGNED",
                        "MODIFY i INT NOT NULL",
                        "MODIFY i CHAR(20)",
                        "MODIFY v CHAR(9)",
                        "MODIFY v VARCHAR(8)",
                        "MODIFY v BLOB",
                        "MODIFY e ENUM('a')",
                        "MODIFY s SET('b', 'a')",
                        "MODIFY f DOUBLE",
                        "MODIFY d DECIMAL(5,1)",
                        "MODIFY d DECIMAL(7,3)",
                        "MODIFY e ENUM('A', 'B')",
                        "ENGINE = BLACKHOLE",
                        "UNION = (u)",
                        "IMPORT TABLESPACE",
                        "REPAIR PARTITION ALL",
                        "REORGANIZE PARTITION p INTO (PARTITION p VALUES IN (1))",
                        "MODIFY w DATETIME",
                        "MODIFY w TIMESTAMP(3)",
                        "MODIFY b BINARY(3)"))
                .allMatch(clause -> rewrites.apply(clause).size() == 1);
    }

    @Test
    void aTableIsReadAgainAfterARepairOrAnImportAndIsWaitedForWhileItsTablespaceIsGone() throws Exception {
        mysql.execute("CREATE TABLE t (id INT PRIMARY KEY)", "ALTER TABLE t DISCARD TABLESPACE");
        schemas = schemas.with(catalog.table(id("t")));

        SQLException refusal = catchThrowableOfType(
                SQLException.class,
                () -> Fixtures.read(
                        catalog.connection(),
                        TableScan.of(catalog.table(id("t")), TableMapping.DEFAULT),
                        KeyRange.ALL));
        assertThat(Fixtures.settings(mysql).failure("read t", refusal))
                .isInstanceOf(OutageException.class)
                .hasMessageContaining("discarded");
        for (String sql : List.of(
                "REPAIR TABLE absent, t QUICK",
                "ALTER TABLE t IMPORT TABLESPACE",
                "ALTER TABLE t IMPORT PARTITION p TABLESPACE")) {
            assertThat(apply(sql))
                    .as(sql)
                    .singleElement()
                    .matches(change -> ((TableChange.Altered) change).rewrites().size() == 1);
        }
    }

    @Test
    void schemasOfTheFirstFormatTakeWhatTheyLackFromTheCatalogWhereItStillFits() {
        mysql.execute(
                "CREATE TABLE p (id INT PRIMARY KEY)",
                "CREATE TABLE t (id SERIAL, p INT, v INT AS (p + 1), FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE)");
        MySqlTable then = catalog.table(id("t"));
        JsonNode stored = schemas.with(then).toTree().put("version", 1);
        List<String> later = List.of("detailed", "engine", "foreignKeys", "virtual", "expression", "autoIncrement");
        later.forEach(field -> stored.findParents(field).forEach(parent -> ((ObjectNode) parent).remove(field)));
        mysql.execute("ALTER TABLE t ADD q INT, ADD FOREIGN KEY (q) REFERENCES p (id)");
        MySqlSchemas old = MySqlSchemas.fromTree(stored);
        assertThat(old.knowsForeignKeys()).isFalse();

        MySqlSchemas filled = old.withDetailsFrom(catalog);

        assertThat(filled.knowsForeignKeys()).isTrue();
        assertThat(filled.tables()).containsExactly(then);
    }

    @Test
    void schemasStoredInTheSecondFormatOpenWhole() throws IOException {
        JsonNode stored = new ObjectMapper().readTree(resource("schemas-v2.json"));

        assertThat(MySqlSchemas.fromTree(stored).toTree()).isEqualTo(stored);
    }

    @Test
    void schemasStoredInTheFirstFormatStillOpenWithTheirServersRules() throws IOException {
        JsonNode stored = new ObjectMapper().readTree(resource("schemas-v1.json"));
        schemas = MySqlSchemas.fromTree(stored);
        assertThat(MySqlSchemas.fromTree(schemas.toTree()).knowsForeignKeys()).isFalse();

        apply(DdlStatement.of("ALTER TABLE CITIES ADD rank TIMESTAMP, ADD note TEXT CHARSET utf8", "World"));

        MySqlTable cities = schemas.table(TableId.of("world", "cities")).orElseThrow();
        assertThat(cities.column("rank").orElseThrow().nullable()).isFalse();
        assertThat(cities.column("note").orElseThrow().collation()).isEqualTo("utf8mb3_general_ci");
        assertThat(cities.column("kind").orElseThrow().type().labels()).containsExactly("town", "it's");
    }
}
