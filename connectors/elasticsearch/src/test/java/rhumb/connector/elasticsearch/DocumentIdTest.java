package rhumb.connector.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rhumb.connector.elasticsearch.DirectSink.insert;
import static rhumb.connector.elasticsearch.DirectSink.table;
import static rhumb.connector.elasticsearch.DirectSink.update;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rhumb.core.event.Row;
import rhumb.core.event.Truncation;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.core.type.BasicType;
import rhumb.spi.Changes;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

/** Which document a row becomes, and which documents a truncation takes. */
@Tag("server")
class DocumentIdTest {
    private static final Column NUMBER = Column.of("n", BasicType.INT);
    private static final Column A = Column.of("a", BasicType.STRING);
    private static final Column B = Column.of("b", BasicType.STRING);
    private static final CatalogTable ORDERS = table("orders", NUMBER, A);
    private static final CatalogTable OLD_ORDERS = table("orders_old", NUMBER, A);

    private final SearchClient search = TestServers.openSearch();
    private final String index = search.newIndexName();

    private DirectSink open(String options, CatalogTable... tables) {
        return DirectSink.open(search.url(), index, options, tables);
    }

    private Set<String> ids() {
        return search.documents(index).keySet();
    }

    @Test
    void aOneColumnKeyIsTheIdAsItStands() {
        CatalogTable table = table("t", A);
        List<String> keys = List.of("a_b\\", "\"}}\n", " ", "é😀", "é".repeat(256));
        open("", table).deliver(keys.stream().map(key -> insert(table, key)).toArray(Row[]::new));
        assertThat(ids()).containsExactlyInAnyOrderElementsOf(keys);
        assertThatThrownBy(() -> open("", table).deliver(insert(table, "")))
                .hasMessageContainingAll("db.t, key a=\"\"", "is empty");
        assertThatThrownBy(() -> open("", table).deliver(insert(table, "é".repeat(257))))
                .hasMessageContaining("has 514 bytes, and the limit is 512");
    }

    @Test
    void partsAreEscapedOnlyWhereTwoKeysCouldMeet() {
        CatalogTable table = table("t", NUMBER, A, B);
        open("'primary_keys': ['n', 'a']", table).deliver(insert(table, 1, "x_y", ""));
        open("'primary_keys': ['a', 'b']", table)
                .deliver(insert(table, 1, "x_y", "z"), insert(table, 1, "x", "y_z"), insert(table, 1, "x\\", "y"));
        assertThat(ids()).containsExactlyInAnyOrder("1_x_y", "x\\_y_z", "x_y\\_z", "x\\_y");
    }

    @ParameterizedTest
    @ValueSource(strings = {"_", "__", "_1"})
    void twoKeysNeverGiveOneId(String delimiter) {
        CatalogTable table = table("t", NUMBER, A, B);
        List<String> texts = List.of("", "_", "\\", "1", "__", "\\_", "_\\", "\\\\", "_1", "1_", "\\_1");
        List<Row> rows = new ArrayList<>();
        texts.forEach(a -> texts.forEach(b -> Stream.of(1, 11).forEach(n -> rows.add(insert(table, n, a, b)))));
        open("'primary_keys': ['a', 'n', 'b'], 'key_delimiter': '" + delimiter + "'", table)
                .deliver(rows.toArray(Row[]::new));
        assertThat(search.count(index)).isEqualTo(rows.size());
    }

    @Test
    void anUpdateOfTheIdsColumnLeavesOneDocumentUnderTheNewId() {
        Row before = insert(ORDERS, 1, "old");
        open("'primary_keys': ['a']", ORDERS).deliver(before, update(before, insert(ORDERS, 1, "new")));
        assertThat(ids()).containsExactly("new");
        assertThatThrownBy(() -> open("'primary_keys': ['a']", ORDERS).deliver(insert(ORDERS, 2, null)))
                .hasMessageContainingAll("key n=2", "column \"a\" is null");
    }

    @Test
    void aKeylessTableGetsGeneratedIdsUnlessItsRowsChange() {
        CatalogTable keyless = new CatalogTable("test", TableId.of("log"), List.of(A), List.of(), null);
        assertThatThrownBy(() -> open("", keyless)).hasMessageContainingAll("has no primary key", "primary_keys");
        for (int run = 0; run < 2; run++) {
            DirectSink.plan(search.url(), index, "'data_save_mode': 'APPEND_DATA'", Changes.INSERTS, keyless)
                    .prepare()
                    .deliver(insert(keyless, "same"), insert(keyless, "same"));
        }
        assertThat(search.count(index)).isEqualTo(4);
        assertThatThrownBy(() -> DirectSink.plan(search.url(), index, "", Changes.INSERTS, keyless)
                        .prepare())
                .hasMessageContainingAll("rows could be there twice", "DROP_DATA", "APPEND_DATA");
    }

    @Test
    void tablesShareAnIndexOnlyWhereTheirIdsCannotMeet() {
        assertThatThrownBy(() -> open("", ORDERS, OLD_ORDERS)).hasMessageContainingAll("id_prefix", "disjoint_keys");
        assertThatThrownBy(() -> open("'id_prefix': '${table_name}'", ORDERS, table("orders2", NUMBER)))
                .hasMessageContaining("could get the same id");
        assertThatThrownBy(() -> open(
                        "'disjoint_keys': true", table("x", A, NUMBER), table("y", A, Column.of("n", BasicType.DATE))))
                .hasMessageContaining("\"n\" is INT in one and DATE in the other");
        open("'disjoint_keys': true", ORDERS, OLD_ORDERS)
                .deliver(insert(ORDERS, 1, "a"), insert(OLD_ORDERS, 2, "b"), new Truncation(ORDERS));
        assertThat(ids()).containsExactly("2");
    }

    @Test
    void aTruncationTakesTheTablesEarlierDocumentsAndNoOthers() {
        DirectSink sink =
                open("'id_prefix': '${table_name}_', 'index_settings': {'max_result_window': 7}", ORDERS, OLD_ORDERS);
        IntStream.range(0, 20).forEach(n -> sink.write(insert(ORDERS, n, null)));
        sink.deliver(insert(OLD_ORDERS, 1, "kept"), new Truncation(ORDERS), insert(ORDERS, 19, "after"));

        search.put("/" + index + "/_settings", Map.of("max_result_window", 10_000));
        assertThat(ids()).containsExactlyInAnyOrder("orders_old_1", "orders_19");
    }

    @Test
    void anIndexNamedByAColumnIsMadeOnDemandAndARowMovesWithItsValue() {
        Row before = insert(ORDERS, 1, "North");
        DirectSink.open(search.url(), index + "-${a}", "", ORDERS)
                .deliver(before, insert(ORDERS, 2, "north"), update(before, insert(ORDERS, 1, "south")));
        assertThat(search.documents(index + "-north")).containsOnlyKeys("2");
        assertThat(search.documents(index + "-south")).containsOnlyKeys("1");
        assertThat(search.mapping(index + "-south")
                        .at("/a/fields/keyword/ignore_above")
                        .asInt())
                .isEqualTo(8191);
        assertThatThrownBy(() -> DirectSink.open(search.url(), index + "-${a}", "", ORDERS)
                        .deliver(insert(ORDERS, 3, "*")))
                .hasMessageContainingAll("key n=3", "no index can be named");
    }
}
