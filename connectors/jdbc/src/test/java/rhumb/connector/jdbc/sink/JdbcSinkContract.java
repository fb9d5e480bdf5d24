package rhumb.connector.jdbc.sink;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rhumb.testing.Tables.row;
import static rhumb.testing.Tables.table;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rhumb.core.event.Event;
import rhumb.core.event.Resync;
import rhumb.core.event.Row;
import rhumb.core.event.SchemaChange;
import rhumb.core.event.Truncation;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.WellKnownText;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.Key;
import rhumb.core.table.TableId;
import rhumb.core.type.BasicType;
import rhumb.spi.Changes;
import rhumb.spi.TableSink;
import rhumb.spi.TableSinkFactory;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.spi.verify.Repair;
import rhumb.spi.verify.TargetRows;
import rhumb.testing.Await;
import rhumb.testing.SqlClient;
import rhumb.testing.TcpProxy;
import rhumb.testing.sink.KeptLetters;
import rhumb.testing.sink.SinkContract;
import rhumb.testing.sink.SinkDriver;
import rhumb.testing.sink.SinkJob;

/** What the sink does on every database, judged by that database's own answers. */
abstract class JdbcSinkContract extends SinkContract {
    static final CatalogTable ITEMS = table("shop.items", "id* INT", "name STRING");

    private static final CatalogTable UNIQUE_NAMES = new CatalogTable(
            "test",
            ITEMS.id(),
            ITEMS.columns(),
            List.of(Key.primary(List.of("id")), new Key(Key.Kind.UNIQUE_KEY, "u", List.of("name"))),
            null);

    /** A table's name that is the running case's own. */
    final String name = "t_" + UUID.randomUUID().toString().replace("-", "");

    final KeptLetters kept = new KeptLetters();

    abstract SqlClient database();

    /** The URL with another port. */
    abstract String urlOn(int port);

    abstract int port();

    /** A type of text of up to 20 characters that takes "a" and "A" for equal. */
    abstract String caseBlindText();

    /** A user who may do nothing but read, insert, update and delete the rows of the running case's table. */
    abstract SqlClient userWhoOnlyWritesRows();

    @Override
    protected TableSinkFactory factory() {
        return new JdbcSinkFactory();
    }

    @Override
    protected Map<String, ?> options(String table) {
        return Map.of(
                "url",
                database().url(),
                "user",
                database().user(),
                "password",
                database().password(),
                "table",
                table);
    }

    @Override
    protected List<Map<String, Object>> read(String table) throws SQLException {
        try (Connection connection = database().connect();
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("SELECT * FROM " + table)) {
            List<Map<String, Object>> rows = new ArrayList<>();
            while (result.next()) {
                Map<String, Object> row = new LinkedHashMap<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.put(result.getMetaData().getColumnName(i), result.getString(i));
                }
                rows.add(row);
            }
            return rows;
        }
    }

    @Override
    protected Optional<Refusal> refusal() {
        return Optional.of(
                new Refusal(new Column("code", BasicType.STRING, true, 3L, null, null, null, Map.of()), "abc", "abc "));
    }

    @Test
    void rowsThatTheServerRefusesLeaveTheRestOfTheirBatchInOrder() throws Exception {
        database().execute("CREATE TABLE " + name + " (id INT PRIMARY KEY, name VARCHAR(9) CHECK (name <> 'bad'))");
        try (SinkDriver sink = job().keeping(kept).start(with(), ITEMS)) {
            sink.write(IntStream.range(0, 200)
                    .mapToObj(id -> row(ITEMS, id, id % 67 == 5 ? "bad" : "good"))
                    .toArray(Row[]::new));
            sink.write(update(row(ITEMS, 7, "good"), row(ITEMS, 7, "bad")), delete(row(ITEMS, 8, "good")))
                    .checkpoint();
        }
        assertThat(held()).hasSize(196).contains("7 good").noneMatch(row -> row.endsWith("bad"));
        assertThat(kept.letters()).extracting(letter -> letter.row().get(0)).containsExactly(5, 72, 139, 7);
        assertThat(kept.letters().get(0).reason()).contains("id=5", "constraint");
    }

    @Test
    void noValueIsRoundedOrCutToFitAnExistingTable() throws Exception {
        database()
                .execute(
                        "CREATE TABLE " + name
                                + " (id INT PRIMARY KEY, small SMALLINT, price DECIMAL(5,2), code VARCHAR(3), pad CHAR(3), at TIME(0), ratio FLOAT4)");
        CatalogTable wide = table(
                "wide",
                "id* INT",
                "small BIGINT",
                "price DECIMAL(9,4)",
                "code STRING",
                "pad STRING",
                "at TIME",
                "ratio DOUBLE");
        List<Object> good = List.of(0, 7L, "1.25", "é😀c", "ab", "10:00:00", 0.5);
        List<Object> bad = List.of(0, 40_000L, "1.255", "abc ", "a ", "10:00:00.5", 0.1);
        try (SinkDriver sink = job().keeping(kept).start(with(), wide)) {
            for (int column = 0; column < good.size(); column++) {
                Object[] values = good.toArray();
                values[column] = bad.get(column);
                values[0] = column;
                sink.write(row(wide, values));
            }
            sink.checkpoint();
            assertVerified(sink, row(wide, good.toArray()));
        }
        assertThat(held()).singleElement().asString().matches("0 7 1.25 é😀c ab +10:00:00 0.5");
        assertThat(kept.letters())
                .extracting(letter -> letter.reason().replaceAll("(?s).*column \"(\\w+)\".*", "$1"))
                .containsExactly("small", "price", "code", "pad", "at", "ratio");
    }

    @Test
    void theModeJudgesAnExistingTableBeforeAnyRow() throws Exception {
        database().execute("CREATE TABLE " + name + " (id SMALLINT PRIMARY KEY, made INT NOT NULL DEFAULT 4)");
        assertThatThrownBy(() -> job().start(with(), ITEMS))
                .hasMessageContaining("name")
                .hasMessageContaining("permissive");
        assertThatThrownBy(
                        () -> job().start(with("schema-validation-mode", "target-superset"), table("ids", "id* INT")))
                .hasMessageContaining("not every value fits");
        assertThatThrownBy(() -> job().sending(Changes.INSERTS).start(with(), table("ids", "id INT")))
                .hasMessageContaining("primary_keys = [id]");
        try (SinkDriver sink = job().start(with("schema-validation-mode", "permissive"), ITEMS)) {
            sink.write(row(ITEMS, 1, "dropped")).checkpoint();
        }
        assertThat(held()).containsExactly("1 4");
    }

    @Test
    void namesAndValuesStayText() throws Exception {
        String odd = "a\"b`c'd?{fn x}\\ %s.e";
        CatalogTable input = new CatalogTable(
                "test",
                TableId.of(name.substring(20) + odd),
                List.of(
                        Column.of(odd, BasicType.STRING),
                        new Column("select", BasicType.STRING, true, null, null, null, odd, Map.of())),
                List.of(Key.primary(List.of(odd))),
                odd);
        List<Row> rows = Stream.of(odd, "'); --", "\\", "\\N", "a", "A", "a ", "", "ä", "line\nbreak\t😀")
                .map(text -> Row.insert(input, 0, new Object[] {text, text}))
                .toList();
        String quoted;
        try (SinkDriver sink = job().start(with("table", "${table_name}"), input);
                Connection connection = database().connect()) {
            sink.write(rows.toArray(Row[]::new)).checkpoint();
            sink.write(delete(rows.get(1)), delete(rows.get(5)), rows.get(0)).checkpoint();
            assertVerified(
                    sink,
                    rows.stream()
                            .filter(row -> !row.equals(rows.get(1)) && !row.equals(rows.get(5)))
                            .toArray(Row[]::new));
            String quote = connection.getMetaData().getIdentifierQuoteString();
            quoted = quote + input.id().table().replace(quote, quote + quote) + quote;
        }
        assertThat(database().query("SELECT * FROM " + quoted))
                .allMatch(row -> Objects.equals(row.get(0), row.get(1)))
                .extracting(row -> row.get(0))
                .containsExactlyInAnyOrder(odd, "\\", "\\N", "a", "a ", "", "ä", "line\nbreak\t😀");
    }

    @Test
    void aKeyThatTheTableTakesForAnotherNeitherOverwritesNorDeletesIt() throws Exception {
        database().execute("CREATE TABLE " + name + " (code " + caseBlindText() + " PRIMARY KEY, n INT)");
        CatalogTable codes = table("codes", "code* STRING", "n INT");
        try (SinkDriver sink = job().keeping(kept).start(with(), codes)) {
            sink.write(row(codes, "a", 1), row(codes, "A", 2), row(codes, "b", 3))
                    .checkpoint();
            sink.write(delete(row(codes, "A", 2)), update(row(codes, "b", 3), row(codes, "B", 4)))
                    .checkpoint();
        }
        assertThat(held()).containsExactlyInAnyOrder("a 1", "B 4");
        assertThat(kept.letters()).extracting(letter -> letter.row().get(0)).containsExactly("A");
    }

    @Test
    void valuesOfAnotherUniqueKeyAreHandedRoundAlsoWhenChangesComeAgain() throws Exception {
        database().execute("CREATE TABLE " + name + " (id INT PRIMARY KEY, name VARCHAR(9) UNIQUE)");

        Random random = new Random(3);
        Map<Integer, String> source = new TreeMap<>();
        try (SinkDriver sink = job().start(with("batch_size", 5), UNIQUE_NAMES)) {
            for (int round = 0; round < 3; round++) {
                List<Row> changes = new ArrayList<>();
                while (changes.size() < 15) {
                    int id = random.nextInt(4);
                    String value = "v" + random.nextInt(5);
                    if (!source.containsValue(value)) {
                        String old = source.put(id, value);
                        changes.add(
                                old == null
                                        ? row(UNIQUE_NAMES, id, value)
                                        : update(row(UNIQUE_NAMES, id, old), row(UNIQUE_NAMES, id, value)));
                    }
                }
                sink.write(changes.toArray(Row[]::new))
                        .crash()
                        .write(changes.toArray(Row[]::new))
                        .checkpoint();
                assertThat(held())
                        .containsExactlyInAnyOrderElementsOf(source.entrySet().stream()
                                .map(row -> row.getKey() + " " + row.getValue())
                                .toList());
            }
        }
    }

    @Test
    void aRowWithValuesThatTheSourceLacksIsNotDisplaced() throws Exception {
        database().execute("CREATE TABLE " + name + " (id INT PRIMARY KEY, name VARCHAR(9) UNIQUE, own INT)");
        try (SinkDriver sink = job().keeping(kept).start(with("batch_size", 1), UNIQUE_NAMES)) {
            Row[] tail = {
                row(UNIQUE_NAMES, 1, "x"),
                update(row(UNIQUE_NAMES, 1, "x"), row(UNIQUE_NAMES, 1, "y")),
                row(UNIQUE_NAMES, 2, "x")
            };
            sink.write(tail).checkpoint();
            database().execute("UPDATE " + name + " SET own = 9");
            sink.crash().write(tail).checkpoint();
        }
        assertThat(held()).containsExactlyInAnyOrder("1 y 9", "2 x 9");
        assertThat(kept.letters())
                .singleElement()
                .satisfies(letter -> assertThat(letter.reason()).contains("[own]"));
    }

    @Test
    void rowsFromBeforeAColumnWasAddedStillDisplace() throws Exception {
        database().execute("CREATE TABLE " + name + " (id INT PRIMARY KEY, name VARCHAR(9) UNIQUE)");
        CatalogTable wider = table("shop.items", "id* INT", "name STRING", "stars INT");
        Event[] tail = {
            row(UNIQUE_NAMES, 1, "x"),
            update(row(UNIQUE_NAMES, 1, "x"), row(UNIQUE_NAMES, 1, "y")),
            new SchemaChange(UNIQUE_NAMES, wider, 1, Map.of()),
            at(1, row(wider, 2, "x", 5))
        };
        try (SinkDriver sink = job().start(with("batch_size", 1), UNIQUE_NAMES)) {
            sink.write(tail).checkpoint().crash().write(tail).checkpoint();
        }
        assertThat(held()).containsExactlyInAnyOrder("1 y", "2 x 5");
    }

    @Test
    void aRowThatMovesBetweenTwoInputsOfOneTableStays() throws Exception {
        CatalogTable archive = table("shop.archive", "id* INT", "name STRING");
        try (SinkDriver sink = job().start(with("disjoint_keys", true), ITEMS, archive)) {
            sink.write(row(ITEMS, 1, "a"), row(archive, 2, "b")).checkpoint();
            sink.write(row(archive, 3, "c"), delete(row(ITEMS, 1, "a")), row(archive, 1, "moved"))
                    .checkpoint();
        }
        assertThat(held()).containsExactlyInAnyOrder("1 moved", "2 b", "3 c");
    }

    @Test
    void aRowThatIsInsertedIntoItsNewInputFirstStaysUntilThatOneDeletesIt() throws Exception {
        CatalogTable archive = table("shop.archive", "id* INT", "name STRING");
        try (SinkDriver sink = job().start(with("disjoint_keys", true), ITEMS, archive)) {
            sink.write(row(ITEMS, 1, "a"), row(ITEMS, 2, "b"), row(ITEMS, 3, "c"), row(archive, 3, "c"))
                    .checkpoint();
            Event[] moves = {
                delete(row(ITEMS, 3, "c")),
                row(archive, 9, "z"),
                row(ITEMS, 4, "old"),
                row(archive, 4, "new"),
                delete(row(ITEMS, 4, "old")),
                row(archive, 1, "moved"),
                delete(row(ITEMS, 1, "a")),
                row(archive, 2, "b"),
                delete(row(archive, 2, "b"))
            };
            sink.crash().write(moves).crash().write(moves).checkpoint();
            assertThat(held()).containsExactlyInAnyOrder("1 moved", "2 b", "3 c", "4 new", "9 z");

            sink.crash()
                    .write(
                            delete(row(archive, 1, "moved")),
                            delete(row(archive, 4, "new")),
                            delete(row(ITEMS, 2, "b")));
            sink.checkpoint();
        }
        assertThat(held()).containsExactlyInAnyOrder("3 c", "9 z");
    }

    @Test
    void aSweepOfOneInputTakesOnlyTheRowsThatNoOtherHas() throws Exception {
        CatalogTable archive = table("shop.archive", "id* INT", "name STRING");
        try (SinkDriver sink = job().start(with("disjoint_keys", true), ITEMS, archive)) {
            sink.write(row(ITEMS, 1, "a"), row(ITEMS, 2, "b"), row(ITEMS, 3, "c"), row(ITEMS, 4, "d"))
                    .write(row(archive, 3, "c"), row(archive, 7, "x"));
            resync(sink, 2, Resync.Kind.REREAD, row(ITEMS, 1, "a"), row(ITEMS, 4, "d"))
                    .checkpoint();
            assertThat(held()).containsExactlyInAnyOrder("1 a", "3 c", "4 d", "7 x");

            sink.write(delete(row(archive, 3, "c")), row(archive, 4, "d"), new Truncation(ITEMS))
                    .checkpoint();
            assertThat(held()).containsExactlyInAnyOrder("4 d", "7 x");
            sink.write(delete(row(archive, 4, "d"))).checkpoint();
        }
        assertThat(held()).containsExactly("7 x");
    }

    @Test
    void aResyncKeepsItsRowsWhenTheKeysColumnsChangeTheirOrder() throws Exception {
        CatalogTable pairs = table("pairs", "a* INT", "b* INT");
        CatalogTable turned =
                new CatalogTable("test", pairs.id(), pairs.columns(), List.of(Key.primary(List.of("b", "a"))), null);
        try (SinkDriver sink = job().start(with(), pairs)) {
            sink.write(row(pairs, 1, 2), row(pairs, 5, 6)).checkpoint();
            sink.write(new Resync(pairs, 1, Resync.Phase.BEGIN, Resync.Kind.REREAD), row(pairs, 1, 2))
                    .write(new SchemaChange(pairs, turned, 1, Map.of()), at(1, row(turned, 3, 4)))
                    .write(new Resync(turned, 1, Resync.Phase.END, Resync.Kind.REREAD))
                    .checkpoint();
        }
        assertThat(held()).containsExactlyInAnyOrder("1 2", "3 4");
    }

    @Test
    void aRepairTakesNoExtraRowForTheJobsUnlessTheJobSaysSo() throws Exception {
        for (String unowned : List.of("FAIL", "DELETE")) {
            try (SinkDriver sink = job().start(with("unowned_rows", unowned), ITEMS);
                    TargetRows rows = sink.sink().targets().get(0).openRows()) {
                database().execute("INSERT INTO " + name + " VALUES (9, 'theirs')");
                assertThat(rows.isOwn(rows.find(List.of("9")).get(0))).isEqualTo(unowned.equals("DELETE"));
                database().execute("DELETE FROM " + name);
            }
        }
    }

    @Test
    void aSourceThatReadsOnceDisplacesNoRowSinceNoneWouldComeBack() {
        database().execute("CREATE TABLE " + name + " (id INT PRIMARY KEY, name VARCHAR(9) UNIQUE)");
        try (SinkDriver sink = job().sending(Changes.INSERTS).keeping(kept).start(with(), UNIQUE_NAMES)) {
            sink.write(row(UNIQUE_NAMES, 1, "x"), row(UNIQUE_NAMES, 2, "x")).checkpoint();
        }
        assertThat(held()).containsExactly("1 x");
        assertThat(kept.letters()).hasSize(1);
    }

    @Test
    void aValueThatOnlyTheTargetKeepsUniqueRefusesTheSecondRow() throws Exception {
        database().execute("CREATE TABLE " + name + " (id INT PRIMARY KEY, name VARCHAR(9) UNIQUE)");
        try (SinkDriver sink = job().keeping(kept).start(with(), ITEMS)) {
            sink.write(row(ITEMS, 1, "x"), row(ITEMS, 2, "y"), row(ITEMS, 3, "x"))
                    .checkpoint();
            sink.write(update(row(ITEMS, 1, "x"), row(ITEMS, 1, "z")), update(row(ITEMS, 2, "y"), row(ITEMS, 2, "x")))
                    .write(update(row(ITEMS, 1, "z"), row(ITEMS, 1, "y")))
                    .checkpoint();
        }
        assertThat(held()).containsExactlyInAnyOrder("1 y", "2 x");
        assertThat(kept.letters()).extracting(letter -> letter.row().get(0)).containsExactly(3);
    }

    @Test
    void tablesThatReferToEachOtherTakeTheirRowsInAnyOrder() throws Exception {
        database()
                .execute(
                        "CREATE TABLE " + name + "_items (id INT PRIMARY KEY, name TEXT)",
                        "CREATE TABLE " + name + "_parts (id INT PRIMARY KEY, item INT, FOREIGN KEY (item) REFERENCES "
                                + name + "_items (id) ON DELETE CASCADE)");
        CatalogTable parts = table("shop.parts", "id* INT", "item INT");
        Map<String, Object> both = with("table", name + "_${table_name}");
        try (SinkDriver sink = job().start(both, parts, ITEMS)) {
            sink.write(row(parts, 10, 1)).checkpoint().write(row(ITEMS, 1, "a")).checkpoint();
            sink.write(delete(row(ITEMS, 1, "a")))
                    .checkpoint()
                    .write(row(ITEMS, 1, "b"))
                    .checkpoint();
            sink.write(new Truncation(ITEMS), row(ITEMS, 1, "c")).checkpoint();
        }
        assertThat(held(name + "_parts")).containsExactly("10 1");
        assertThat(held(name + "_items")).containsExactly("1 c");

        database()
                .execute("CREATE TABLE " + name + "_notes (item INT, FOREIGN KEY (item) REFERENCES " + name
                        + "_items (id))");
        assertThatThrownBy(() -> job().start(both, parts, ITEMS)).hasMessageContaining(name + "_notes");
    }

    @Test
    void theForeignKeysOfOthersHoldAndAChangeOfKeyIsAnUpdateToThem() throws Exception {
        database()
                .execute(
                        "CREATE TABLE " + name + " (id INT PRIMARY KEY, name TEXT, own INT)",
                        "CREATE TABLE " + name + "_notes (item INT, FOREIGN KEY (item) REFERENCES " + name
                                + " (id) ON UPDATE CASCADE)");
        try (SinkDriver sink = job().keeping(kept).start(with(), ITEMS)) {
            sink.write(row(ITEMS, 1, "a"), row(ITEMS, 2, "b")).checkpoint();
            database().execute("INSERT INTO " + name + "_notes VALUES (1), (2)", "UPDATE " + name + " SET own = 9");
            Row[] tail = {update(row(ITEMS, 1, "a"), row(ITEMS, 3, "c")), delete(row(ITEMS, 2, "b"))};
            sink.write(tail).crash().write(tail).checkpoint();
        }
        assertThat(held()).containsExactlyInAnyOrder("2 b 9", "3 c 9");
        assertThat(held(name + "_notes")).containsExactlyInAnyOrder("2", "3");
        assertThat(kept.letters())
                .singleElement()
                .satisfies(letter -> assertThat(letter.reason()).contains("cannot delete", "foreign key"));
    }

    @Test
    void aRunOfSchemaChangesIsFollowedOnceHoweverMuchOfItComesAgain() throws Exception {
        List<CatalogTable> schemas = List.of(
                table("t", "id* INT", "a STRING", "b STRING", "gone INT", "n STRING"),
                table("t", "id* INT", "b STRING", "a STRING", "gone INT", "n STRING"),
                table("t", "code* BIGINT", "b STRING", "a STRING", "n STRING"),
                table("t", "code* BIGINT", "b STRING", "a STRING", "n INT", "gone STRING"));
        Event[] tail = {
            row(schemas.get(0), 2, "a2", "b2", 2, "x"),
            update(row(schemas.get(0), 2, "a2", "b2", 2, "x"), row(schemas.get(0), 2, "a2", "b2", 2, "20")),
            new SchemaChange(schemas.get(0), schemas.get(1), 1, Map.of("a", "b", "b", "a")),
            at(1, row(schemas.get(1), 3, "a3", "b3", 3, "30")),
            new SchemaChange(schemas.get(1), schemas.get(2), 2, Map.of("id", "code")),
            at(2, row(schemas.get(2), 1L << 40, "a4", "b4", "40")),
            new SchemaChange(schemas.get(2), schemas.get(3), 3, Map.of()),
            at(3, row(schemas.get(3), 5L, "a5", "b5", 50, "back"))
        };
        try (SinkDriver sink = job().start(with("batch_size", 1), schemas.get(0))) {
            sink.write(row(schemas.get(0), 1, "a1", "b1", 1, "10")).checkpoint();
            sink.write(Arrays.copyOf(tail, 4))
                    .crash()
                    .write(tail)
                    .crash()
                    .write(tail)
                    .checkpoint();
        }
        assertThat(read(name).get(0).keySet()).containsExactly("code", "b", "a", "n", "gone");
        assertThat(held())
                .containsExactlyInAnyOrder(
                        "1 a1 b1 10", "2 a2 b2 20", "3 a3 b3 30", "1099511627776 a4 b4 40", "5 a5 b5 50 back");
        assertThat(database().query("SELECT n FROM " + name + " WHERE code = 1"))
                .containsExactly(List.of(10));
    }

    @Test
    void aColumnThatRowsBroughtAheadOfItsRenameGetsTheOldOnesValues() {
        CatalogTable later = keyedTable(Column.of("title", BasicType.STRING).notNull());
        CatalogTable earlier = keyedTable(Column.of("name", BasicType.STRING));
        try (SinkDriver sink = job().start(with(), later)) {
            sink.write(
                    rowOf(later, 0, "z"),
                    rowOf(earlier, 1, "a"),
                    new SchemaChange(earlier, later, 1, Map.of("name", "title")));
            sink.write(at(1, rowOf(later, 2, "b"))).checkpoint();
        }
        assertThat(database().query("SELECT * FROM " + name + " ORDER BY id"))
                .containsExactly(List.of(0, "z"), List.of(1, "a"), List.of(2, "b"));
    }

    @Test
    void anEmptyTableTakesTheSchemaOfItsFirstRows() {
        CatalogTable altered = table("shop.items", "code* BIGINT", "title STRING");
        try (SinkDriver sink = job().start(with(), ITEMS)) {
            sink.write(row(altered, 1L, "a")).checkpoint();
        }
        assertThat(database().query("SELECT * FROM " + name)).containsExactly(List.of(1L, "a"));
    }

    @Test
    void aNewKeyIsFollowedAlsoWhenRowsOfTheOldOneComeAgain() throws Exception {
        CatalogTable rekeyed = table("shop.items", "id INT", "name STRING", "code* INT");
        Event[] tail = {
            row(ITEMS, 2, "b"),
            new SchemaChange(ITEMS, rekeyed, 1, Map.of()),
            new Resync(rekeyed, 1, Resync.Phase.BEGIN, Resync.Kind.REREAD),
            at(1, row(rekeyed, 1, "a", 7)),
            at(1, row(rekeyed, 1, "b", 8)),
            new Resync(rekeyed, 1, Resync.Phase.END, Resync.Kind.REREAD)
        };
        try (SinkDriver sink = job().start(with(), ITEMS)) {
            sink.write(row(ITEMS, 1, "a"))
                    .checkpoint()
                    .write(tail)
                    .crash()
                    .write(tail)
                    .checkpoint();
        }
        assertThat(held()).containsExactlyInAnyOrder("1 a 7", "1 b 8");
    }

    @Test
    void aTableThatIsAlteredWhileTheJobRunsIsJudgedAnew() throws Exception {
        try (SinkDriver sink = job().start(with(), ITEMS)) {
            sink.write(row(ITEMS, 1, "a")).checkpoint();
            database().execute("ALTER TABLE " + name + " ADD COLUMN own INT DEFAULT 5");
            sink.write(row(ITEMS, 2, "b")).checkpoint();
            assertThat(held()).containsExactlyInAnyOrder("1 a 5", "2 b 5");
            database().execute("DROP TABLE " + name, "CREATE TABLE " + name + " (id INT PRIMARY KEY, name TEXT)");
            assertThatThrownBy(() -> sink.write(row(ITEMS, 3, "c")).checkpoint())
                    .hasMessageContaining("--from-scratch");
        }
        assertThat(held()).isEmpty();
    }

    @Test
    void rowsThatMayBeAnothersOutliveResyncsAndTruncationsUntilTheJobSaysOtherwise() throws Exception {
        database()
                .execute(
                        "CREATE TABLE " + name + " (id INT PRIMARY KEY, name TEXT)",
                        "INSERT INTO " + name + " VALUES (9, 'theirs')");
        try (SinkDriver sink = job().start(with(), ITEMS)) {
            resync(sink, 1, Resync.Kind.FIRST, row(ITEMS, 1, "a")).checkpoint();
            assertThatThrownBy(() -> resync(sink, 2, Resync.Kind.REREAD, row(ITEMS, 1, "a")))
                    .hasMessageContaining("remove 1 row")
                    .hasMessageContaining("held rows before");
            assertThatThrownBy(() -> sink.write(new Truncation(ITEMS))).hasMessageContaining("unowned_rows");
            try (TargetRows rows = sink.sink().targets().get(0).openRows()) {
                assertThat(rows.isOwn(rows.find(List.of("9")).get(0))).isFalse();
            }
            resync(sink.resumeAs(job().plan(with("unowned_rows", "KEEP"), ITEMS)), 3, Resync.Kind.REREAD)
                    .checkpoint();
            assertThat(held()).containsExactlyInAnyOrder("1 a", "9 theirs");
            resync(
                            sink.resumeAs(job().plan(with("unowned_rows", "DELETE"), ITEMS)),
                            4,
                            Resync.Kind.REREAD,
                            row(ITEMS, 1, "a"))
                    .checkpoint();
        }
        assertThat(held()).containsExactly("1 a");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void rowsThatAnotherProgramAddsToTheJobsTableOutliveAResyncOrATruncation(boolean truncates) throws Exception {
        Consumer<SinkDriver> sweep = sink -> (truncates
                        ? sink.write(new Truncation(ITEMS), row(ITEMS, 1, "a"))
                        : resync(sink, 2, Resync.Kind.REREAD, row(ITEMS, 1, "a")))
                .checkpoint();
        try (SinkDriver sink = job().start(with(), ITEMS)) {
            sink.write(row(ITEMS, 1, "a"), row(ITEMS, 2, "b"), row(ITEMS, 3, "c"), delete(row(ITEMS, 3, "c")))
                    .checkpoint();
            database().execute("INSERT INTO " + name + " VALUES (3, 'theirs'), (9, 'theirs')");

            assertThatThrownBy(() -> sweep.accept(sink))
                    .hasMessageContainingAll("remove 2 rows", "unowned_rows = KEEP");
            assertThat(held()).hasSize(4);

            sweep.accept(sink.resumeAs(job().plan(with("unowned_rows", "KEEP"), ITEMS)));
        }
        assertThat(held()).containsExactlyInAnyOrder("1 a", "3 theirs", "9 theirs");
    }

    @Test
    void aRowOfAnotherProgramIsNotDisplaced() throws Exception {
        database().execute("CREATE TABLE " + name + " (id INT PRIMARY KEY, name VARCHAR(9) UNIQUE)");
        try (SinkDriver sink = job().keeping(kept).start(with(), UNIQUE_NAMES)) {
            database().execute("INSERT INTO " + name + " VALUES (9, 'taken')");
            sink.write(row(UNIQUE_NAMES, 1, "taken")).checkpoint();
        }
        assertThat(held()).containsExactly("9 taken");
        assertThat(kept.letters()).hasSize(1);
    }

    @Test
    void aDeleteThatComesAgainWouldCascadeSoThatTakesConsent() throws Exception {
        database()
                .execute(
                        "CREATE TABLE " + name + " (id INT PRIMARY KEY, name TEXT)",
                        "CREATE TABLE " + name + "_notes (item INT, FOREIGN KEY (item) REFERENCES " + name
                                + " (id) ON DELETE CASCADE)");

        assertThatThrownBy(() -> job().start(with(), ITEMS)).hasMessageContainingAll(name + "_notes", "allow_cascades");

        try (SinkDriver sink = job().start(with("allow_cascades", true), ITEMS)) {
            sink.write(row(ITEMS, 1, "again")).checkpoint();
            database().execute("INSERT INTO " + name + "_notes VALUES (1)");
            sink.crash()
                    .write(delete(row(ITEMS, 1, "first")))
                    .checkpoint()
                    .write(row(ITEMS, 1, "again"))
                    .checkpoint();
        }
        assertThat(held(name + "_notes")).isEmpty();
    }

    @Test
    void aSecondJobInATableEndsTheFirstsRightToSweepIt() throws Exception {
        try (SinkDriver first = job().start(with(), ITEMS);
                SinkDriver second =
                        SinkJob.of(factory(), folder().resolve("other")).start(with(), ITEMS)) {
            second.write(row(ITEMS, 9, "theirs")).checkpoint();
            assertThatThrownBy(() -> resync(first, 1, Resync.Kind.REREAD, row(ITEMS, 1, "a")))
                    .hasMessageContaining("another job");
        }
        assertThat(held()).containsExactlyInAnyOrder("1 a", "9 theirs");
    }

    @Test
    void aResyncKnowsKeysOfEveryType() throws Exception {
        CatalogTable keys = table(
                "keys",
                "a* STRING",
                "b* BYTES",
                "c* DECIMAL(9,2)",
                "d* DATE",
                "e* TIMESTAMP",
                "f* TIMESTAMP_TZ",
                "g* TIME",
                "h* BOOLEAN",
                "i* DOUBLE");
        Function<String, Row> row = text -> row(
                keys,
                text,
                new byte[] {0, -1},
                "100.00",
                "2020-02-29",
                "2020-01-01T00:00:00",
                Instant.parse("2050-01-01T00:00:00.5Z"),
                Duration.ofHours(-30),
                true,
                0.1);
        try (SinkDriver sink = job().start(with(), keys)) {
            sink.write(row.apply("stays\\0"), row.apply("goes\\0"), row.apply(""))
                    .checkpoint();
            resync(sink, 1, Resync.Kind.REREAD, row.apply("stays\\0")).checkpoint();
            assertVerified(sink, row.apply("stays\\0"));
        }
        assertThat(database().column(String.class, "SELECT a FROM " + name)).containsExactly("stays\\0");
    }

    @Test
    void aWriterThatWasGivenUpForDeadWritesNothingAfterItsSuccessor() throws Exception {
        try (SinkDriver zombie = job().start(with(), ITEMS)) {
            zombie.write(row(ITEMS, 1, "first")).checkpoint().write(row(ITEMS, 1, "late"));
            try (SinkDriver successor = job().start(with(), ITEMS)) {
                successor.write(row(ITEMS, 1, "late"), row(ITEMS, 1, "last")).checkpoint();
                assertThatThrownBy(zombie::checkpoint).isInstanceOf(OutageException.class);
            }
        }
        assertThat(held()).containsExactly("1 last");
    }

    @Test
    void aCutConnectionIsAnOutageAndNoRowsFault() throws Exception {
        try (TcpProxy proxy = TcpProxy.to(port());
                SinkDriver sink = job().keeping(kept).start(with("url", urlOn(proxy.port())), ITEMS)) {
            sink.write(row(ITEMS, 1, "a")).checkpoint();
            proxy.cut();
            assertThatThrownBy(() -> sink.write(row(ITEMS, 2, "b")).checkpoint())
                    .isInstanceOf(OutageException.class);
            sink.crash().write(row(ITEMS, 2, "b")).checkpoint();
        }
        assertThat(held()).containsExactlyInAnyOrder("1 a", "2 b");
        assertThat(kept.letters()).isEmpty();
    }

    @Test
    void rowsArriveWithoutACheckpoint() {
        try (SinkDriver sink = job().start(with(), ITEMS)) {
            sink.write(row(ITEMS, 1, "a"));
            Await.await("the row", () -> {
                sink.readMail();
                return held().contains("1 a");
            });
        }
    }

    @Test
    void aUserWhoMayOnlyWriteRowsKeepsATableInStepAndCreatesNone() throws Exception {
        database().execute("CREATE TABLE " + name + " (id INT PRIMARY KEY, name TEXT)");
        SqlClient user = userWhoOnlyWritesRows();
        Map<String, Object> options = with("user", user.user(), "password", user.password(), "unowned_rows", "DELETE");
        try (SinkDriver sink = job().start(options, ITEMS)) {
            sink.write(
                            row(ITEMS, 1, "a"),
                            new Truncation(ITEMS),
                            row(ITEMS, 2, "b"),
                            update(row(ITEMS, 2, "b"), row(ITEMS, 3, "c")))
                    .checkpoint();
        }
        assertThat(held()).containsExactly("3 c");
        options.put("table", name + "_new");
        try (TableSink sink = job().plan(options, ITEMS)) {
            assertThatThrownBy(sink.targets().get(0)::checkCreatable)
                    .isInstanceOf(JobException.class)
                    .hasMessageContaining("granted");
        }
    }

    @Test
    void primaryKeysNameAnotherKeyAndRowsWithNoneAreAppended() throws Exception {
        try (SinkDriver sink = job().start(with("primary_keys", List.of("name")), ITEMS)) {
            sink.write(
                            row(ITEMS, 1, "a"),
                            row(ITEMS, 2, "b"),
                            update(row(ITEMS, 1, "a"), row(ITEMS, 1, "c")),
                            row(ITEMS, 3, "b"))
                    .checkpoint();
        }
        assertThat(held()).containsExactlyInAnyOrder("1 c", "3 b");
        CatalogTable log = table("log", "line STRING");
        try (SinkDriver sink = job().sending(Changes.INSERTS).start(with("table", name + "_log"), log)) {
            sink.write(row(log, "same"), row(log, "same")).checkpoint();
        }
        assertThat(held(name + "_log")).containsExactly("same", "same");
    }

    @Test
    void aQueryOfTheUsersOwnRunsForEachRow() throws Exception {
        database().execute("CREATE TABLE " + name + " (id INT PRIMARY KEY, name TEXT, day DATE, at TIME, tags JSON)");
        CatalogTable input = table("t", "id INT", "name STRING", "day DATE", "at TIME", "tags ARRAY<INT>");
        Map<String, Object> options = with("query", "INSERT INTO " + name + " VALUES (? * 10, UPPER(?), ?, ?, ?)");
        options.remove("table");
        try (SinkDriver sink = job().sending(Changes.INSERTS).keeping(kept).start(options, input)) {
            sink.write(
                            row(input, 1, "it's", "2020-01-02", "10:00:00", List.of(7)),
                            row(input, 1, "twice", null, null, null),
                            row(input, 2, null, null, null, null))
                    .checkpoint();
        }
        assertThat(held()).containsExactlyInAnyOrder("10 IT'S 2020-01-02 10:00:00 [7]", "20");
        assertThat(kept.letters()).extracting(letter -> letter.row().get(1)).containsExactly("twice");
    }

    @Test
    void aRepairNamesTheRowsThatTheServerRefusesAndWritesTheOthers() throws Exception {
        database().execute("CREATE TABLE " + name + " (id INT PRIMARY KEY, name VARCHAR(9) CHECK (name <> 'bad'))");
        try (SinkDriver sink = job().start(with(), ITEMS);
                TargetRows rows = sink.sink().targets().get(0).openRows()) {
            assertThat(rows.repair(Stream.of(row(ITEMS, 1, "bad"), row(ITEMS, 2, "good"))
                            .map(row -> new Repair(rows.keyOf(row), ITEMS.id(), rows.contentOf(row), List.of()))
                            .toList()))
                    .containsOnlyKeys("1");
        }
        assertThat(held()).containsExactly("2 good");
    }

    SinkJob job() {
        return SinkJob.of(factory(), folder().resolve("job"));
    }

    /** The options for the running case's table, and these names and values. */
    Map<String, Object> with(Object... more) {
        Map<String, Object> options = new HashMap<>(options(name));
        for (int i = 0; i < more.length; i += 2) {
            options.put((String) more[i], more[i + 1]);
        }
        return options;
    }

    List<String> held() {
        return held(name);
    }

    /** Each row's values that are not null, as the server prints them. */
    List<String> held(String table) {
        try {
            return read(table).stream()
                    .map(row -> row.values().stream()
                            .filter(Objects::nonNull)
                            .map(Object::toString)
                            .collect(joining(" ")))
                    .toList();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** That {@code verify} would find just these rows, and that a repair of them changes nothing. */
    static void assertVerified(SinkDriver sink, Row... expected) {
        try (TargetRows rows = sink.sink().targets().get(0).openRows()) {
            List<String> keys = Stream.of(expected).map(rows::keyOf).toList();
            for (int round = 0; round < 2; round++) {
                Map<String, byte[]> found = new HashMap<>();
                rows.find(keys).forEach(row -> found.put(row.key(), row.content()));
                assertThat(found).containsOnlyKeys(keys);
                for (Row row : expected) {
                    assertThat(rows.compare(rows.contentOf(row), requireNonNull(found.get(rows.keyOf(row)))))
                            .isEmpty();
                }
                assertThat(rows.repair(Stream.of(expected)
                                .map(row ->
                                        new Repair(rows.keyOf(row), row.table().id(), rows.contentOf(row), List.of()))
                                .toList()))
                        .isEmpty();
            }
        }
    }

    private static SinkDriver resync(SinkDriver sink, long id, Resync.Kind kind, Row... rows) {
        CatalogTable table = rows.length == 0 ? ITEMS : rows[0].table();
        return sink.write(new Resync(table, id, Resync.Phase.BEGIN, kind))
                .write(rows)
                .write(new Resync(table, id, Resync.Phase.END, kind));
    }

    static Geometry shape(long srid, String wkt) {
        return new Geometry(srid, WellKnownText.read(wkt));
    }

    /** A table with the key {@code id}, and these columns after it. */
    static CatalogTable keyedTable(Column... columns) {
        return new CatalogTable(
                "test",
                TableId.of("t"),
                Stream.concat(Stream.of(Column.of("id", BasicType.INT)), Stream.of(columns))
                        .toList(),
                List.of(Key.primary(List.of("id"))),
                null);
    }

    static Row rowOf(CatalogTable table, @Nullable Object... values) {
        return Row.insert(table, 0, Arrays.copyOf(values, table.columns().size()));
    }

    private static Row at(int version, Row row) {
        return Row.insert(row.table(), version, row.values().toArray());
    }

    static Row update(Row before, Row after) {
        return Row.update(
                after.table(), 0, before.values().toArray(), after.values().toArray(), new int[] {0});
    }

    static Row delete(Row row) {
        return Row.delete(row.table(), 0, row.values().toArray());
    }
}
