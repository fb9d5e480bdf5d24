package rhumb.connector.mysql.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rhumb.cdc.state.KeyRange;
import rhumb.connector.mysql.Fixtures;
import rhumb.connector.mysql.range.TableScan;
import rhumb.connector.mysql.schema.MySqlCatalog;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.connector.mysql.schema.TableMapping;
import rhumb.core.table.TableId;
import rhumb.core.type.BasicType;
import rhumb.testing.MySqlClient;
import rhumb.testing.TestServers;

/** Holds what the interpreter says of random DDL against what MySQL does. -Drhumb.alters sets how many of each test. */
@Tag("server")
class RandomAltersTest {
    private static final int ALTERS = Integer.getInteger("rhumb.alters", 80);
    private static final long SEED = Long.getLong("rhumb.seed", 1);

    private static final List<Map.Entry<String, Long>> MODES = List.of(
            Map.entry("", 0L),
            Map.entry("STRICT_TRANS_TABLES", 1L << 21),
            Map.entry("STRICT_ALL_TABLES,NO_ZERO_DATE,NO_ZERO_IN_DATE", 1L << 22),
            Map.entry("PAD_CHAR_TO_FULL_LENGTH", DdlStatement.PAD_CHAR_TO_FULL_LENGTH));

    private static final List<String> COLLATIONS = List.of(
            "utf8mb4_0900_ai_ci",
            "utf8mb4_bin",
            "utf8mb3_general_ci",
            "latin1_swedish_ci",
            "utf16_bin",
            "cp932_bin",
            "binary");

    /** Types that a column is likely to change between, and values that tell them apart. */
    private record Family(List<String> types, List<String> values) {
        Family(String types, String values) {
            this(List.of(types.split("; ", -1)), List.of(values.split("; ", -1)));
        }
    }

    private static final List<Family> FAMILIES = List.of(
            new Family(
                    "BOOL; TINYINT; TINYINT UNSIGNED; SMALLINT; INT; INT(5) ZEROFILL; BIGINT; BIGINT UNSIGNED; DECIMAL(10); DECIMAL(20); DECIMAL(22,2); BIT; BIT(9); BIT(64); YEAR",
                    "0; 1; -1; 200; 70000; -2147483648; 18446744073709551615"),
            new Family(
                    "DECIMAL(5,1); DECIMAL(6,1); DECIMAL(6,2); DECIMAL(5); DECIMAL(6,1) UNSIGNED; FLOAT; FLOAT(7,3); DOUBLE; DOUBLE(9,2); DOUBLE UNSIGNED",
                    "0; 10.4; -0.05; 0.1; 9999.94; 1e30; 16777217"),
            new Family(
                    "CHAR(3) ?; CHAR(9) ?; VARCHAR(3) ?; VARCHAR(9) ?; VARCHAR(300) ?; TINYTEXT ?; TEXT ?; MEDIUMTEXT ?; BINARY(3); BINARY(9); VARBINARY(9); BLOB",
                    "''; 'x'; 'X  '; 'é'; '😀'; '名\\\\'; x'ED40'; x'81'; 'a\\0'; REPEAT('é', 300)"),
            new Family(
                    "ENUM('x','b') ?; ENUM('x','b','c') ?; ENUM('b','x') ?; ENUM('X','B') ?; ENUM('X','x','b') ?; ENUM('2','1') ?; ENUM('1','2','') ?; SET('x','b') ?; SET('x','c','b') ?; SET('b','x') ?; SET('x','b','X') ?; CHAR(3) ?; VARCHAR(9) ?",
                    "'x'; 'b'; 'c'; 'x,b'; 'none'; 1; 2; 3"),
            new Family(
                    "DATE; DATETIME; DATETIME(3); DATETIME(6); TIMESTAMP; TIMESTAMP(3); TIME; TIME(3); TIME(6)",
                    "'0000-00-00'; '2021-02-31 01:00'; '2021-00-05'; '2021-10-31 23:30:00.9996'; '1000-01-01'; '-838:00:00.5'"),
            new Family("JSON; LONGTEXT ?", "'{\"b\":1,\"a\":1.0}'; '1e2'; 'null'"),
            new Family("GEOMETRY; POINT; POINT SRID 0", "POINT(1, 2)"));

    private final MySqlClient mysql = TestServers.mysql().newDatabase();
    private final Random random = new Random(SEED);
    private final List<String> history = new ArrayList<>();

    @AutoClose
    private final MySqlCatalog catalog = new MySqlCatalog(Fixtures.settings(mysql));

    private MySqlSchemas schemas = MySqlSchemas.of(catalog.traits(), catalog.databaseCollations(), List.of());

    @Test
    void anAlterThatIsSaidToLeaveRowsAloneChangesNoValue() throws Exception {
        int proven = 0;
        int rewritten = 0;
        while (proven < ALTERS) {
            Family family = pick(FAMILIES);
            makeTable(family);
            for (int attempt = 0; attempt < 40; attempt++) {
                DdlStatement alter = statement(
                        "ALTER TABLE t " + clause(family) + pick("", "", ", ALGORITHM = COPY", ", " + clause(family)),
                        pick(MODES));
                boolean harmless = schemas.apply(alter).changes().stream()
                        .allMatch(change -> change instanceof TableChange.Altered altered
                                && altered.rewrites().isEmpty());
                if (!harmless && attempt < 39) {
                    continue;
                }
                MySqlTable table = catalog.table(id("t"));
                List<String> before = values(table.columnNames());
                if (run(alter) && harmless) {
                    assertThat(values(table.columnNames())).as(story()).isEqualTo(before);
                    proven++;
                } else if (!harmless && catalog.table(id("t")).columnNames().containsAll(table.columnNames())) {
                    rewritten += values(table.columnNames()).equals(before) ? 0 : 1;
                }
            }
        }
        System.out.println(proven + " ALTERs changed no value, as said; " + rewritten + " others did change one");
    }

    @Test
    void theKnownWaysToRewriteRowsInSilenceEachGiveAReason() throws Exception {
        for (List<String> example : List.of(
                List.of("a ENUM('new', 'old'))", "'new'", "MODIFY a ENUM('NEW', 'OLD')"),
                List.of("a DECIMAL(5,1))", "10.4", "MODIFY a DECIMAL(5,0)"),
                List.of("a DECIMAL(5,1))", "10.4", "MODIFY a DECIMAL(6,2)"),
                List.of("a BOOL)", "1", "MODIFY a INT"),
                List.of("a INT NOT NULL, KEY (a))", "0", "MODIFY a INT AUTO_INCREMENT"),
                List.of("a VARCHAR(9), g INT AS (a = 'X'))", "'x'", "MODIFY a VARCHAR(9) COLLATE utf8mb4_bin"),
                List.of("a VARCHAR(9), g INT AS (a = 'X'))", "'x'", "CONVERT TO CHARSET utf8mb4 COLLATE utf8mb4_bin"),
                List.of("a VARCHAR(9))", "'名'", "CONVERT TO CHARSET latin1"),
                List.of("a TIMESTAMP, g INT AS (HOUR(a)) STORED)", "NOW()", "FORCE, ALGORITHM = COPY"),
                List.of("a INT)", "1", "ENGINE = BLACKHOLE"),
                List.of(
                        "a INT) PARTITION BY LIST (id) (PARTITION p VALUES IN (1, 2))",
                        "1",
                        "REORGANIZE PARTITION p INTO (PARTITION p VALUES IN (2))"))) {
            run("DROP TABLE IF EXISTS t");
            run("CREATE TABLE t (id INT PRIMARY KEY, " + example.get(0));
            mysql.execute("SET time_zone = '-11:00'", "INSERT INTO t (id, a) VALUES (1, " + example.get(1) + ")");
            List<String> columns = catalog.table(id("t")).columnNames();
            List<String> before = values(columns);
            DdlStatement alter = statement("ALTER TABLE t " + example.get(2), MODES.get(0));

            assertThat(((TableChange.Altered) schemas.apply(alter).changes().get(0)).rewrites())
                    .as(alter.sql())
                    .isNotEmpty();
            run(alter);
            assertThat(values(columns)).as(alter.sql()).isNotEqualTo(before);
        }
    }

    @Test
    void foreignKeysFollowRandomDdlAsTheCatalogDoes() throws Exception {
        List<String> tables = List.of("a", "b", "c", "d");
        for (int done = 0; done < ALTERS; ) {
            String table = pick(tables);
            String other = pick(tables);
            String key =
                    "FOREIGN KEY (" + pick("x", "y", "Z") + ") REFERENCES " + other + " (" + pick("id", "ID", "k") + ")"
                            + pick(
                                    "",
                                    " ON DELETE CASCADE",
                                    " ON UPDATE SET NULL ON DELETE RESTRICT",
                                    " ON DELETE SET NULL ON UPDATE CASCADE");
            String name = pick(table + "_ibfk_" + (1 + random.nextInt(3)), "fk" + random.nextInt(3));
            String alter = "ALTER TABLE " + table + " ";
            String sql = pick(
                    "CREATE TABLE " + table + " (id INT PRIMARY KEY, k INT UNIQUE, x INT, y INT REFERENCES " + other
                            + " (id), z INT" + pick("", ", " + key) + ")" + pick("", "", "", " ENGINE = MyISAM"),
                    pick("CREATE TABLE " + table + " LIKE " + other, "DROP TABLE " + table, alter + "ENGINE = InnoDB"),
                    alter + "ADD " + key,
                    alter + "ADD CONSTRAINT " + name + " " + key,
                    alter + "DROP " + pick("FOREIGN KEY ", "CONSTRAINT ") + name + pick("", ", ADD " + key),
                    alter
                            + pick(
                                    "RENAME COLUMN x TO z, RENAME COLUMN z TO x",
                                    "RENAME COLUMN id TO k, RENAME COLUMN k TO id",
                                    "CHANGE y Y INT"),
                    alter + "RENAME " + pick(tables) + pick("", ", ADD " + key),
                    "RENAME TABLE " + table + " TO passing, " + other + " TO " + table + ", passing TO " + other);
            execute("", "SET foreign_key_checks = " + pick("0", "1", "1"));
            if (run(sql)) {
                done++;
                assertThat(foreignKeys(List.copyOf(schemas.tables())))
                        .as(story())
                        .containsExactlyInAnyOrderElementsOf(foreignKeys(List.copyOf(
                                catalog.findAll(tables.stream().map(this::id).toList())
                                        .values())));
            }
        }
    }

    /** A parent's column may be spelled in any letter case. */
    private static List<String> foreignKeys(List<MySqlTable> tables) {
        return tables.stream()
                .flatMap(table ->
                        table.foreignKeys().stream().map(key -> (table.id() + " " + key).toLowerCase(Locale.ROOT)))
                .toList();
    }

    private void makeTable(Family family) throws SQLException {
        history.clear();
        String generated = pick(
                "", "", "", ", g VARCHAR(700) AS (CONCAT(a = 'X', HEX(LEFT(a, 19)))) " + pick("VIRTUAL", "STORED"));
        String rest = pick("", "", "", "ENGINE = MyISAM", "PARTITION BY HASH (id) PARTITIONS 2");
        run("DROP TABLE IF EXISTS t");
        if (!run("CREATE TABLE t (id INT PRIMARY KEY" + pick("", " AUTO_INCREMENT") + ", a " + type(family) + ", b "
                + type(family) + generated + ") " + rest)) {
            makeTable(family);
            return;
        }
        List<String> values = new ArrayList<>(
                family.values().stream().filter(value -> random.nextInt(3) > 0).toList());
        values.add(pick("NULL", family.values().get(0)));
        execute(
                "NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES",
                "INSERT IGNORE INTO t (id, a, b) VALUES "
                        + IntStream.range(0, values.size())
                                .mapToObj(i -> "(" + i + ", " + values.get(i) + ", " + values.get(i) + ")")
                                .collect(Collectors.joining(", ")));
        if (random.nextBoolean()) {
            schemas = schemas.with(catalog.table(id("t")));
        }
    }

    private String clause(Family family) {
        if (random.nextInt(5) > 0) {
            return "MODIFY " + pick("a", "b") + " " + type(random.nextInt(8) == 0 ? pick(FAMILIES) : family)
                    + pick("", "", " NOT NULL", " FIRST", " COMMENT 'c'");
        }
        String collation = pick(COLLATIONS);
        return pick(
                "MODIFY id " + pick("INT", "BIGINT", "TINYINT UNSIGNED") + pick("", " AUTO_INCREMENT"),
                "ADD n " + type(pick(FAMILIES)) + pick("", " NOT NULL", " FIRST"),
                "ADD " + pick("INDEX (a)", "UNIQUE (id, b)", "CHECK (id >= 0)"),
                "DROP PRIMARY KEY, ADD PRIMARY KEY " + pick("(id)", "(id, a)"),
                "ALTER a " + pick("SET DEFAULT '1'", "DROP DEFAULT", "SET INVISIBLE"),
                "CONVERT TO CHARSET " + collation.split("_", -1)[0] + " COLLATE " + collation,
                "COLLATE " + collation,
                pick(
                        "FORCE",
                        "ORDER BY a",
                        "ENGINE = InnoDB",
                        "ENGINE = MyISAM",
                        "ROW_FORMAT = COMPACT",
                        "AUTO_INCREMENT = 99",
                        "COMMENT 'c'"),
                pick(
                        "PARTITION BY KEY (id) PARTITIONS 3",
                        "REMOVE PARTITIONING",
                        "COALESCE PARTITION 1",
                        "ADD PARTITION PARTITIONS 1",
                        "REBUILD PARTITION ALL"));
    }

    private String type(Family family) {
        return pick(family.types()).replace("?", random.nextBoolean() ? "" : "COLLATE " + pick(COLLATIONS));
    }

    /** The rows as a job reads them, in a form that tells apart what a target would. */
    private List<String> values(List<String> columns) throws Exception {
        MySqlTable table = catalog.table(id("t"));
        execute("ALLOW_INVALID_DATES", "SET time_zone = '+00:00'");
        // A TINYINT(1) may hold any number here, and a key any date.
        TableScan scan = TableScan.of(table, new TableMapping(false, List.of("id")));
        List<Object> types = TableMapping.DEFAULT.map(table).columns().stream()
                .<Object>map(column -> column.type())
                .toList();
        return Fixtures.read(catalog.connection(), scan, KeyRange.ALL).stream()
                .map(row -> columns.stream()
                        .map(name -> table.columnNames().indexOf(name))
                        .map(i -> row[i] == null
                                ? "NULL"
                                : (types.get(i) == BasicType.BOOLEAN ? "flag " : "") + text(row[i]))
                        .toList()
                        .toString())
                .sorted()
                .toList();
    }

    private static String text(Object value) {
        if (value instanceof byte[] bytes) {
            return "x" + HexFormat.of().formatHex(bytes);
        }
        return value instanceof BigDecimal number
                ? number.toPlainString()
                : value instanceof String ? "'" + value + "'" : value.toString();
    }

    private DdlStatement statement(String sql, Map.Entry<String, Long> mode) {
        return new DdlStatement(sql, mysql.databaseName(), mode.getValue(), 0, null);
    }

    private boolean run(String sql) {
        return run(statement(sql, MODES.get(0)));
    }

    /** Runs it in MySQL and, unless MySQL refuses it, in the interpreter. */
    private boolean run(DdlStatement statement) {
        String mode = MODES.stream()
                .filter(entry -> entry.getValue() == statement.sqlMode())
                .findFirst()
                .orElseThrow()
                .getKey();
        try {
            execute(mode, statement.sql());
        } catch (SQLException refused) {
            return false;
        }
        schemas = schemas.apply(statement).schemas();
        return true;
    }

    private void execute(String mode, String sql) throws SQLException {
        try (Statement statement = catalog.connection().createStatement()) {
            statement.execute("SET sql_mode = '" + mode + "', time_zone = '" + pick("+00:00", "+05:30") + "'");
            statement.execute(sql);
            if (!sql.startsWith("SET")) {
                history.add(sql + " -- " + mode);
            }
        }
    }

    private String story() {
        return ("seed " + SEED + ":\n"
                        + String.join("\n", history.subList(Math.max(0, history.size() - 12), history.size())))
                .replace("%", "%%");
    }

    private TableId id(String table) {
        return TableId.of(mysql.databaseName(), table);
    }

    private String pick(String... choices) {
        return pick(Arrays.asList(choices));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
