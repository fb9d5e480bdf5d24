package rhumb.e2e.values;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import rhumb.core.event.Row;
import rhumb.core.event.Values;
import rhumb.core.geometry.Geometry;
import rhumb.e2e.Rhumb;
import rhumb.e2e.Running;
import rhumb.servers.MySqlServer;
import rhumb.testing.MySqlClient;
import rhumb.testing.TestServers;
import rhumb.testing.jobs.Collected;

/** A stored value is the same through Jdbc, a query, the snapshot and the binlog. */
@Isolated
class ReadPathsTest {
    private static final int LARGE = 16 << 20;
    private static final Map<String, String> SHAPES = Map.of(
            "GEOMETRY", "LINESTRING(1 2,3 4)",
            "POINT", "POINT(0 0)",
            "LINESTRING", "LINESTRING(10.5 20,30 -40.25)",
            "POLYGON", "POLYGON((0 0,9 0,9 9,0 0),(5 1,8 1,8 4,5 1))",
            "MULTIPOINT", "MULTIPOINT(1 2,3 4)",
            "MULTILINESTRING", "MULTILINESTRING((1 2,3 4),(5 6,7 8))",
            "MULTIPOLYGON", "MULTIPOLYGON(((0 0,1 0,1 1,0 0)))",
            "GEOMETRYCOLLECTION", "GEOMETRYCOLLECTION(POINT(1 2),LINESTRING(1 2,3 4))");

    /** A table, whose rows are inserted once before the job starts and once more, with other ids, while it runs. */
    private record Table(String name, List<String> declarations, List<List<Samples.Sample>> rows) {
        String quoted() {
            return "`" + name.replace("`", "``") + "`";
        }

        String create() {
            return IntStream.range(0, declarations.size())
                    .mapToObj(i -> ", `c``" + i + " é` " + declarations.get(i))
                    .collect(Collectors.joining("", "CREATE TABLE " + quoted() + " (id INT PRIMARY KEY", ")"));
        }

        String insert(int firstId) {
            String columns = IntStream.range(0, declarations.size())
                    .mapToObj(i -> ", `c``" + i + " é`")
                    .collect(Collectors.joining());
            return IntStream.range(0, rows.size())
                    .mapToObj(i -> rows.get(i).stream()
                            .map(Samples.Sample::literal)
                            .collect(Collectors.joining(", ", "(" + (firstId + i) + ", ", ")")))
                    .collect(Collectors.joining(", ", "INSERT INTO " + quoted() + " (id" + columns + ") VALUES ", ""));
        }
    }

    @TempDir
    Path folder;

    private final TimeZone jvmZone = TimeZone.getDefault();

    @AfterEach
    void restoreZone() {
        TimeZone.setDefault(jvmZone);
    }

    @Test
    void onAServerWithUnusualDefaultsAndThreeDifferentZones() {
        TimeZone.setDefault(TimeZone.getTimeZone("America/Sao_Paulo"));
        try (MySqlServer server = MySqlServer.start(
                "--default-time-zone=+08:00",
                "--sql-mode=TRADITIONAL,ANSI,PAD_CHAR_TO_FULL_LENGTH",
                "--binlog-row-metadata=FULL")) {
            MySqlClient mysql = MySqlClient.of(server).newDatabase();
            Table large = new Table(
                    "large",
                    List.of("LONGBLOB", "LONGTEXT", "JSON"),
                    List.of(List.of(
                            new Samples.Sample("REPEAT(X'00', " + LARGE + ")", new byte[LARGE]),
                            new Samples.Sample("REPEAT('é', " + LARGE / 2 + ")", "é".repeat(LARGE / 2)),
                            new Samples.Sample(
                                    "JSON_ARRAY(REPEAT('j', " + LARGE + "))", "[\"" + "j".repeat(LARGE) + "\"]"))));
            List<Table> tables = List.of(random(1), shapes(mysql), hidden(), large);
            mysql.execute("SET GLOBAL sql_select_limit = 1");
            assertAllPathsAgree(mysql, "server-time-zone = \"-03:30\"", tables);
        }
    }

    @Test
    void onMySql80() {
        TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Chatham"));
        MySqlClient mysql = TestServers.mysql(MySqlServer.V8_0).newDatabase();
        assertAllPathsAgree(
                mysql,
                "server-time-zone = \"Asia/Shanghai\"",
                List.of(random(2), shapes(mysql), hidden(), opaque(mysql)));
    }

    @Test
    void onMySql9() {
        MySqlClient mysql = TestServers.mysql(MySqlServer.V9).newDatabase();
        Table vectors = new Table(
                "vectors",
                List.of("VECTOR(3)"),
                List.of(List.of(new Samples.Sample("TO_VECTOR('[1.5, -2, 0.1]')", List.of(1.5f, -2f, 0.1f)))));
        assertAllPathsAgree(mysql, "", List.of(random(3), shapes(mysql), vectors, opaque(mysql)));
    }

    private static Table random(long seed) {
        Random random = new Random(seed);
        List<Samples.Type> types = Samples.all();
        return new Table(
                "every `type` é",
                types.stream().map(Samples.Type::declaration).toList(),
                Stream.generate(() -> types.stream()
                                .map(type -> random.nextInt(8) == 0
                                        ? Samples.Sample.NULL
                                        : type.draw().apply(random))
                                .toList())
                        .limit(200)
                        .toList());
    }

    private static Table shapes(MySqlClient mysql) {
        List<String> kinds = SHAPES.keySet().stream().sorted().toList();
        List<List<Samples.Sample>> rows =
                new ArrayList<>(List.of(Collections.nCopies(kinds.size(), Samples.Sample.NULL)));
        for (long srid : List.of(0L, 4326L, 3857L, Geometry.MAX_SRID)) {
            String prefix = HexFormat.of().toHexDigits(Integer.reverseBytes((int) srid));
            rows.add(kinds.stream()
                    .map(kind -> mysql.value(byte[].class, "SELECT ST_AsWKB(ST_GeomFromText(?))", SHAPES.get(kind)))
                    .map(wkb -> new Samples.Sample(
                            "X'" + prefix + HexFormat.of().formatHex(wkb) + "'", new Geometry(srid, wkb)))
                    .toList());
        }
        return new Table("shapes", kinds, rows);
    }

    private static Table hidden() {
        return new Table(
                "hidden",
                List.of("INT INVISIBLE", "INT AS (`c``0 é` + 1) VIRTUAL", "CHAR(3) AS (`c``0 é` * 2) STORED"),
                List.of(List.of(
                        new Samples.Sample("20", 20),
                        new Samples.Sample("DEFAULT", 21),
                        new Samples.Sample("DEFAULT", "40"))));
    }

    /** JSON that holds SQL values, in whatever text this server gives them. */
    private static Table opaque(MySqlClient mysql) {
        String document = "JSON_ARRAY(REPEAT(X'ff', 100), 1.50, 1e15, 1e-7, TIME'-01:00:00.5', DATE'2020-02-29')";
        return new Table(
                "opaque",
                List.of("JSON"),
                List.of(List.of(new Samples.Sample(
                        document, mysql.value(String.class, "SELECT CAST(" + document + " AS CHAR)")))));
    }

    private void assertAllPathsAgree(MySqlClient mysql, String zone, List<Table> tables) {
        String session = "SET time_zone = '+00:00', sql_mode = 'STRICT_ALL_TABLES'";
        tables.forEach(table -> mysql.execute(session, table.create(), table.insert(0)));
        String connection = Rhumb.connection(mysql.newSyncUser()) + "\n" + zone;
        Table first = tables.get(0);
        int rows = tables.stream().mapToInt(table -> table.rows().size()).sum();
        try (Collected jdbc = new Collected();
                Collected cdc = new Collected()) {
            Rhumb job = Rhumb.job(folder, """
                    env { job.mode = STREAMING, checkpoint.interval = 200 }
                    source {
                      Jdbc { %s, plugin_output = once, table_list = [%s, { table_path = queried, query = "SELECT * FROM %s" }] }
                      MySQL-CDC { %s, plugin_output = changes, database-names = ["%s"], table-pattern = ".*" }
                    }
                    sink { %s, %s }
                    """.formatted(
                            connection.strip(),
                            tables.stream()
                                    .map(table -> "{ table_path = \"" + table.quoted() + "\" }")
                                    .collect(Collectors.joining(", ")),
                            first.quoted(),
                            connection.strip(),
                            mysql.databaseName(),
                            jdbc.sink("plugin_input = once"),
                            cdc.sink("plugin_input = changes")));
            try (Running running = job.start()) {
                running.await(
                        "the snapshots are read",
                        () -> cdc.rows().size() == rows
                                && jdbc.rows().size() == rows + first.rows().size());
                tables.forEach(table ->
                        mysql.execute(session, table.insert(table.rows().size())));
                running.await("the binlog is read", () -> cdc.rows().size() == 2 * rows);
            }
            assertHolds("a query", first, jdbc.rows("queried"), 1);
            for (Table table : tables) {
                assertHolds("Jdbc", table, jdbc.rows(table.name()), 1);
                assertHolds("the snapshot, then the binlog", table, cdc.rows(table.name()), 2);
            }
        }
    }

    private static void assertHolds(String path, Table table, List<Row> rows, int copies) {
        assertThat(rows.stream().map(row -> row.get(0)).distinct().count())
                .isEqualTo((long) copies * table.rows().size());
        Map<String, String> wrong = new TreeMap<>();
        for (Row row : rows) {
            List<Samples.Sample> samples =
                    table.rows().get((Integer) row.get(0) % table.rows().size());
            for (int i = 0; i < samples.size(); i++) {
                if (!Objects.deepEquals(row.get(i + 1), samples.get(i).expected())) {
                    wrong.put(
                            Values.describe(table.declarations().get(i)),
                            "id " + row.get(0) + ": " + Values.describe(row.get(i + 1)) + " for "
                                    + Values.describe(samples.get(i).expected()));
                }
            }
        }
        assertThat(wrong).as("%s through %s", table.name(), path).isEmpty();
    }
}
