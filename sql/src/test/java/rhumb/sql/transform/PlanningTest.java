package rhumb.sql.transform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rhumb.sql.transform.Steps.insert;
import static rhumb.sql.transform.Steps.map;
import static rhumb.sql.transform.Steps.plan;
import static rhumb.sql.transform.Steps.shown;
import static rhumb.sql.transform.Steps.sql;
import static rhumb.sql.transform.Steps.table;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.Key;
import rhumb.core.type.BasicType;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.spi.Changes;
import rhumb.spi.TableTransform;

class PlanningTest {
    private static final Column NAME = new Column(
            "name", BasicType.STRING, false, 40L, null, "none", "as signed", Map.of(Column.COLLATION, "utf8mb4_bin"));
    private static final Column SITE =
            Column.of("site", new GeometryType(GeometryKind.POINT)).withOption(Column.SRID, 3857L);
    private static final CatalogTable STORES = table("stores", NAME, SITE);
    private static final CatalogTable USERS = table("users", NAME);
    private static final CatalogTable ORDERS = table("orders", NAME);

    @Test
    void keysKindsSridsAndColumnFactsSurviveRenaming() {
        Key unique = new Key(Key.Kind.UNIQUE_KEY, "by_name", List.of("name"));
        CatalogTable input = new CatalogTable(
                "MySQL", STORES.id(), STORES.columns(), List.of(STORES.keys().get(0), unique), "a comment");
        CatalogTable expected = new CatalogTable(
                "MySQL",
                STORES.id(),
                List.of(
                        SITE.withName("at"),
                        NAME.withName("the name"),
                        STORES.columns().get(0).withName("store")),
                List.of(Key.primary(List.of("store")), new Key(Key.Kind.UNIQUE_KEY, "by_name", List.of("the name"))),
                "a comment");
        Map<String, String> mapping = new LinkedHashMap<>();
        mapping.put("site", "at");
        mapping.put("NAME", "the name");
        mapping.put("id", "store");
        for (TableTransform transform : List.of(
                sql(
                        "SELECT s.site AS at, (name) AS `the name`, shop.stores.id store FROM changes s",
                        Changes.ALL,
                        input),
                plan(new FieldMapperFactory(), Map.of("field_mapper", mapping), Changes.ALL, input))) {
            assertThat(transform.tables()).containsExactly(expected);
            assertThat(transform.origin(STORES.id(), "store")).contains("id");
            assertThat(transform.changes()).isEqualTo(Changes.ALL);
        }
    }

    @Test
    void aComputedColumnHasOnlyTheFactsOfItsType() {
        TableTransform transform = sql(
                "SELECT * REPLACE (site::GEOMETRY(ANY) AS site), UPPER(name), id  + 1 FROM dual",
                Changes.INSERTS,
                STORES);
        assertThat(transform.tables().get(0).columns().subList(2, 5))
                .containsExactly(
                        Column.of("site", SITE.type()),
                        Column.of("UPPER(name)", BasicType.STRING).notNull(),
                        Column.of("id  + 1", BasicType.INT).notNull());
        assertThat(transform.origin(STORES.id(), "UPPER(name)")).isEmpty();
        assertThat(transform.changes()).isEqualTo(Changes.INSERTS);
    }

    @Test
    void filterKeepsColumnsInTheOrderOfItsList() {
        TableTransform transform =
                plan(new FilterFactory(), Map.of("fields", List.of("name", "id")), Changes.ALL, STORES);
        assertThat(shown(map(transform, insert(STORES, 1, "a", null)))).containsExactly("INSERT [\"a\", 1]");
    }

    @Test
    void aTableGetsItsOwnBlockOrTheGeneralOneOrPassesUnchanged() {
        TableTransform transform = plan(
                new SqlFactory(),
                Map.of(
                        "query", "SELECT id FROM dual",
                        "table_match_regex", "shop\\.(users|stores)",
                        "table_transform",
                                List.of(Map.of("table_path", "shop.stores", "query", "SELECT id, site FROM dual"))),
                Changes.ALL,
                STORES,
                USERS,
                ORDERS);
        assertThat(transform.tables()).containsExactly(table("stores", SITE), table("users"), ORDERS);
        assertThat(shown(map(transform, insert(USERS, 1, "a"), insert(ORDERS, 2, "b"), insert(STORES, 3, "c", null))))
                .containsExactly("INSERT [1]", "INSERT [2, \"b\"]", "INSERT [3, null]");
        assertThat(sql("SELECT id FROM users", Changes.ALL, USERS, ORDERS).tables())
                .containsExactly(table("users"), ORDERS);
    }

    @Test
    void explodeReplacesAColumnOfItsNameAndOuterKeepsARowWithoutElements() {
        TableTransform transform = sql(
                "SELECT * FROM dual LATERAL VIEW OUTER EXPLODE(SPLIT(name, ',')) AS name LATERAL VIEW EXPLODE(ARRAY(id, 9)) AS n",
                Changes.INSERTS,
                USERS);
        assertThat(shown(map(transform, insert(USERS, 1, "a,b"), insert(USERS, 2, ""))))
                .containsExactly(
                        "INSERT [1, \"a\", 1]",
                        "INSERT [1, \"a\", 9]",
                        "INSERT [1, \"b\", 1]",
                        "INSERT [1, \"b\", 9]",
                        "INSERT [2, null, 2]",
                        "INSERT [2, null, 9]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '~', textBlock = """
            SELECT DISTINCT id FROM dual @ and no "DISTINCT"
            SELECT id FROM dual GROUP BY id @ and no "GROUP BY id"
            SELECT id FROM dual ORDER BY id LIMIT 1 @ and no "ORDER BY id LIMIT 1"
            SELECT id FROM users u JOIN orders o ON u.id = o.id @ and no "JOIN orders
            SELECT id FROM users, orders @ and no "JOIN orders"
            SELECT id FROM users TABLESAMPLE SYSTEM (10) @ TABLESAMPLE
            WITH x AS (SELECT 1) SELECT id FROM dual @ one row at a time
            SELECT id FROM dual UNION ALL SELECT id FROM dual @ one row at a time
            DELETE FROM users @ one row at a time
            SELECT id FROM staff @ this step gets no table "staff"
            SELECT id FROM (SELECT 1) x @ FROM takes only a name
            SELECT id FROM usres @ Did you mean "users"?
            SELECT x.* FROM dual @ no table "x"
            SELECT *, UPPER(name) AS name FROM dual @ two columns would be named "name"
            SELECT * EXCEPT (nmae) FROM dual @ Did you mean "name"?
            SELECT id FROM dual WHERE name @ must be true or false
            SELECT COUNT(*) FROM dual @ is an aggregate
            """)
    void aQueryThatCannotDoWhatItSaysIsRefused(String query, String reason) {
        assertThatThrownBy(() -> sql(query, Changes.ALL, USERS)).hasMessageContainingAll("job.conf:7", reason);
    }

    @Test
    void optionsThatReachNoTableOrColumnAreRefused() {
        Map<Map<String, ?>, String> refusals = Map.of(
                Map.of("table_transform", List.of(Map.of("table_path", "shop.user", "fields", "id"))),
                        "Did you mean \"shop.users\"?",
                Map.of(
                                "table_transform",
                                List.of(
                                        Map.of("table_path", "users", "fields", "id"),
                                        Map.of("table_path", "shop.users", "fields", "id"))),
                        "an earlier block",
                Map.of("fields", "id", "table_match_regex", "users"), "matches no table",
                Map.of("fields", "id", "table_match_regex", "("), "must be a regular expression",
                Map.of("fields", "id", "exclude_fields", "name"), "and not both",
                Map.of("fields", "id", "primary_keys", "name"), "not a column of the output",
                Map.of("exclude_fields", "pasword"), "there is no column \"pasword\"",
                Map.of("exclude_fields", "id, name"), "no column is left");
        refusals.forEach(
                (settings, reason) -> assertThatThrownBy(() -> plan(new FilterFactory(), settings, Changes.ALL, USERS))
                        .hasMessageContaining(reason));
    }

    @Test
    void theFaultsOfAllTablesAreListed() {
        assertThatThrownBy(() -> sql("SELECT id, site FROM dual", Changes.ALL, USERS, STORES, ORDERS))
                .hasMessageContainingAll("shop.users", "shop.orders");
    }

    @Test
    void aQueryThatIsOnlyLaidOutAnewMayResume() {
        Function<String, Map<String, String>> identity =
                query -> sql(query, Changes.ALL, USERS).stateIdentity();
        assertThat(identity.apply("SELECT id, 'a b' AS c FROM dual"))
                .isEqualTo(identity.apply("\n  SELECT id,\n  'a b' AS c\nFROM dual "))
                .isEqualTo(identity.apply("-- Ann's\nSELECT id, /* it's\n */ 'a b' AS c FROM dual -- all"))
                .isNotEqualTo(identity.apply("SELECT id, 'a  b' AS c FROM dual"));
        assertThat(identity.apply("SELECT id FROM dual -- some\nWHERE id > 1"))
                .isNotEqualTo(identity.apply("SELECT id FROM dual -- some WHERE id > 1"));
    }
}
