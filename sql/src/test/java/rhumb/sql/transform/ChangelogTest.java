package rhumb.sql.transform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rhumb.sql.transform.Steps.insert;
import static rhumb.sql.transform.Steps.map;
import static rhumb.sql.transform.Steps.shown;
import static rhumb.sql.transform.Steps.sql;
import static rhumb.sql.transform.Steps.table;
import static rhumb.sql.transform.Steps.update;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rhumb.core.event.Event;
import rhumb.core.event.Row;
import rhumb.core.event.RowKind;
import rhumb.core.event.SchemaChange;
import rhumb.core.event.Truncation;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.type.BasicType;
import rhumb.spi.Changes;
import rhumb.spi.EventMapper;
import rhumb.spi.TableTransform;
import rhumb.spi.error.RowException;

class ChangelogTest {
    private static final Column STOCK = Column.of("stock", BasicType.INT);
    private static final Column TAGS = Column.of("tags", BasicType.STRING);
    private static final CatalogTable ITEMS = table("items", STOCK, TAGS);

    private static TableTransform keyed(String query, String key) {
        return Steps.plan(new SqlFactory(), Map.of("query", query, "primary_keys", key), Changes.ALL, ITEMS);
    }

    @Test
    void aRowUpdatedOutOfAWhereIsDeletedAndOneUpdatedIntoItInserted() {
        List<Event> output = map(
                sql("SELECT stock * 2 AS twice, id FROM dual WHERE stock > 0", Changes.ALL, ITEMS),
                insert(ITEMS, 1, 0, ""),
                update(ITEMS, List.of(1, 0, ""), List.of(1, 5, "")),
                update(ITEMS, List.of(1, 5, ""), List.of(2, 6, "")),
                update(ITEMS, List.of(2, 6, ""), Arrays.asList(3, null, "")),
                Row.delete(ITEMS, 0, new Object[] {3, null, ""}));
        assertThat(shown(output)).containsExactly("INSERT [10, 1]", "UPDATE_AFTER [12, 2]", "DELETE [12, 2]");
        assertThat(((Row) output.get(1)).changesKey()).isTrue();
        assertThat(((Row) output.get(1)).before().values()).containsExactly(10, 1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '~', textBlock = """
            SELECT id AS k, stock FROM dual WHERE stock % 3 = 0 @ k
            SELECT id || '/' || stock AS k, tags FROM dual WHERE tags LIKE '%a%' @ k
            SELECT id, tag, stock FROM dual LATERAL VIEW EXPLODE(SPLIT(tags, ',')) AS tag WHERE stock > 1 @ id, tag
            """)
    void aTargetThatFollowsTheOutputEqualsTheQueryOverTheTable(String query, String key) {
        TableTransform transform = keyed(query, key);
        EventMapper mapper = Steps.shipped(transform);
        Random random = new Random(6);
        Map<Integer, List<?>> source = new HashMap<>();
        Set<List<?>> target = new HashSet<>();
        for (int step = 0; step < 2000; step++) {
            int id = random.nextInt(8);
            List<?> before = source.remove(id);
            int otherId = random.nextInt(8);
            List<?> after = List.of(
                    source.containsKey(otherId) || random.nextInt(4) > 0 ? id : otherId,
                    random.nextInt(6),
                    List.of("", "a", "a,b", "b,c").get(random.nextInt(4)));
            Row change = before == null
                    ? insert(ITEMS, after.toArray())
                    : random.nextInt(4) == 0 ? Row.delete(ITEMS, 0, before.toArray()) : update(ITEMS, before, after);
            if (change.kind() != RowKind.DELETE) {
                source.put((Integer) after.get(0), after);
            }
            mapper.map(change, event -> apply((Row) event, target));
            Set<List<?>> expected = new HashSet<>();
            source.values()
                    .forEach(row -> mapper.map(insert(ITEMS, row.toArray()), event -> apply((Row) event, expected)));
            assertThat(target).isEqualTo(expected);
        }
    }

    /** Takes back only a row that is there, and adds only one that is not. */
    private static void apply(Row change, Set<List<?>> rows) {
        if (change.kind() != RowKind.INSERT) {
            assertThat(rows.remove(
                            new ArrayList<>((change.kind() == RowKind.DELETE ? change : change.before()).values())))
                    .isTrue();
        }
        if (change.kind() != RowKind.DELETE) {
            assertThat(rows.add(new ArrayList<>(change.values()))).isTrue();
        }
    }

    @Test
    void aChangelogMayNotLoseItsKeyButASnapshotMay() {
        assertThatThrownBy(() -> sql("SELECT id + 1 AS id, stock FROM dual", Changes.ALL, ITEMS))
                .hasMessageContainingAll("job.conf:7", "shop.items", "no unchanged copy of \"id\"", "primary_keys");
        assertThatThrownBy(() ->
                        sql("SELECT * FROM dual LATERAL VIEW EXPLODE(SPLIT(tags, ',')) AS tag", Changes.ALL, ITEMS))
                .hasMessageContaining("EXPLODE makes several rows");
        assertThat(sql("SELECT stock FROM dual", Changes.INSERTS, ITEMS)
                        .tables()
                        .get(0)
                        .keys())
                .isEmpty();
    }

    @Test
    void neitherTheChoiceOfRowsNorAKeyMayDependOnTheClockEvenThroughAnEarlierTransform() {
        assertThatThrownBy(() -> sql("SELECT * FROM dual WHERE stock > RAND()", Changes.ALL, ITEMS))
                .hasMessageContainingAll("clock or on chance", "^^^^^^");
        assertThatThrownBy(() -> keyed("SELECT UUID() AS k FROM dual", "k"))
                .hasMessageContaining("key column \"k\" depends on a clock");
        TableTransform stamped = sql("SELECT *, NOW() AS synced FROM dual", Changes.ALL, ITEMS);
        assertThatThrownBy(() -> sql(
                        "SELECT id FROM dual WHERE YEAR(synced) > 2000",
                        Changes.ALL,
                        stamped.tables().get(0)))
                .hasMessageContaining("clock or on chance");
        assertThat(stamped.isRepeatable()).isFalse();
        assertThat(sql("SELECT * FROM dual WHERE RAND() < 0.5", Changes.INSERTS, ITEMS)
                        .isRepeatable())
                .isFalse();
        assertThat(sql("SELECT * FROM dual", Changes.ALL, ITEMS).isRepeatable()).isTrue();
    }

    @Test
    void aRowThatFailsIsNamedAndCanStillBeMendedOrDeleted() {
        TableTransform transform =
                sql("SELECT id, 10 / stock AS share FROM dual WHERE 10 / stock > 1", Changes.ALL, ITEMS);
        assertThatThrownBy(() -> map(transform, insert(ITEMS, 4, 0, "")))
                .isInstanceOf(RowException.class)
                .hasMessageContainingAll("cannot transform shop.items, key id=4", "division by zero", "^^^");
        assertThat(shown(map(
                        transform,
                        update(ITEMS, List.of(4, 0, ""), List.of(4, 2, "")),
                        update(ITEMS, List.of(5, 0, ""), List.of(5, 99, "")),
                        Row.delete(ITEMS, 0, new Object[] {6, 0, ""}))))
                .containsExactly("UPDATE_AFTER [4, 5]", "DELETE [5, null]", "DELETE [6, null]");
    }

    @Test
    void aFailingUpdateStillDeletesTheKeyThatItLeaves() {
        EventMapper mapper = sql("SELECT id, 10 / stock AS share FROM dual", Changes.ALL, ITEMS)
                .createMapper();
        List<Event> output = new ArrayList<>();
        for (int newId : List.of(1, 2)) {
            assertThatThrownBy(() -> mapper.map(update(ITEMS, List.of(1, 5, ""), List.of(newId, 0, "")), output::add))
                    .hasMessageContaining("id=" + newId);
        }
        assertThat(shown(output)).containsExactly("DELETE [1, 2]");
    }

    @Test
    void aDeclaredKeyMayNotBeNull() {
        assertThatThrownBy(() -> map(keyed("SELECT tags FROM dual", "tags"), insert(ITEMS, 1, 1, null)))
                .hasMessageContainingAll("key id=1", "key column \"tags\" is null");
    }

    @Test
    void aStarFollowsTheSchemaWithOrWithoutAnEventForIt() {
        CatalogTable wider =
                table("items", Column.of("colour", BasicType.STRING), STOCK.withName("stock"), TAGS.withName("labels"));
        TableTransform transform = sql("SELECT *, stock + 1 AS more FROM dual", Changes.ALL, ITEMS);
        List<Event> output = map(
                transform,
                new SchemaChange(ITEMS, wider, 1, Map.of("tags", "labels")),
                new Truncation(wider),
                insert(wider, 1, "red", 2, "a"),
                insert(ITEMS, 1, 2, "a"));
        SchemaChange change = (SchemaChange) output.get(0);
        assertThat(change.previous()).isEqualTo(transform.tables().get(0));
        assertThat(change.table().columnNames()).containsExactly("id", "colour", "stock", "labels", "more");
        assertThat(change.renamedColumns()).isEqualTo(Map.of("tags", "labels"));
        assertThat(output.get(1)).isEqualTo(new Truncation(change.table()));
        assertThat(shown(output.subList(2, 4)))
                .containsExactly("INSERT [1, \"red\", 2, \"a\", 3]", "INSERT [1, 2, \"a\", 3]");
    }

    @Test
    void aDroppedColumnThatIsUsedStopsTheJob() {
        SchemaChange drop = new SchemaChange(ITEMS, table("items", TAGS), 1, Map.of());
        assertThatThrownBy(() -> map(sql("SELECT id FROM dual WHERE stock > 0", Changes.ALL, ITEMS), drop))
                .isNotInstanceOf(RowException.class)
                .hasMessageContainingAll(
                        "job.conf:7", "shop.items in the schema that it has now", "there is no column \"stock\"");
    }

    @Test
    void aColumnThatIsLeftOutMayBeDroppedButNotSlipThroughUnderANewName() {
        for (TableTransform transform : List.of(
                Steps.plan(new FilterFactory(), Map.of("exclude_fields", "tags"), Changes.ALL, ITEMS),
                sql("SELECT * EXCEPT (tags) FROM dual", Changes.ALL, ITEMS))) {
            assertThat(map(transform, new SchemaChange(ITEMS, table("items", STOCK), 1, Map.of()))
                            .get(0)
                            .table())
                    .isEqualTo(table("items", STOCK));
            assertThatThrownBy(() -> map(
                            transform,
                            new SchemaChange(
                                    ITEMS,
                                    table("items", STOCK, TAGS.withName("labels")),
                                    1,
                                    Map.of("tags", "labels"))))
                    .hasMessageContaining("was renamed to \"labels\" and would now pass");
            assertThatThrownBy(() -> map(transform, unexplained(TAGS.withName("labels"))))
                    .hasMessageContaining("\"tags\", which is left out, has given way to \"labels\"");
            assertThat(map(transform, unexplained(STOCK.withName("sold")))
                            .get(0)
                            .table()
                            .columnNames())
                    .contains("sold");
        }
    }

    /** As from a swap of tables. */
    private static SchemaChange unexplained(Column forTags) {
        return new SchemaChange(ITEMS, table("items", STOCK, forTags), 1, Map.of());
    }
}
