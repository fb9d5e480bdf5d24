package rhumb.sql.transform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rhumb.sql.transform.Steps.map;
import static rhumb.sql.transform.Steps.plan;
import static rhumb.sql.transform.Steps.shown;
import static rhumb.sql.transform.Steps.sql;
import static rhumb.sql.transform.Steps.table;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import rhumb.core.event.Event;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.CatalogTableJson;
import rhumb.core.table.Column;
import rhumb.core.type.ArrayType;
import rhumb.core.type.BasicType;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.core.type.RowType;
import rhumb.spi.Changes;
import rhumb.spi.TableTransform;
import rhumb.spi.error.RowException;

class PartialRowsTest {
    private static final CatalogTable ITEMS = table("items", Column.of("stock", BasicType.INT));
    private static final Changes KEY_ONLY = Changes.ALL.withKeyOnly(ITEMS.id(), "The log has no more.");

    @Test
    void anOldRowWithOnlyItsKeyCountsAsHavingPassed() {
        TableTransform inStock = sql("SELECT * FROM dual WHERE stock > 0", Changes.ALL, ITEMS);
        List<Event> results = map(inStock, delete(1), update(2, 0), update(3, 5));
        assertThat(shown(results)).containsExactly("DELETE [1, null]", "DELETE [2, null]", "UPDATE_AFTER [3, 5]");
        assertThat(results).allMatch(result -> ((Row) result).isPartial());
    }

    @Test
    void itFailsWhereTheOutputsKeyNeedsMore() {
        TableTransform rekeyed = plan(
                new SqlFactory(), Map.of("query", "SELECT * FROM dual", "primary_keys", "stock"), Changes.ALL, ITEMS);
        assertThatThrownBy(() -> map(rekeyed, delete(1)))
                .isInstanceOf(RowException.class)
                .hasMessageContainingAll("id=1", "only the key");
    }

    @Test
    void whereTheSourceDeclaresThemNoOldValueIsMadeUpAndAComputedKeyIsFollowed() {
        TableTransform labelled = plan(
                new SqlFactory(),
                Map.of(
                        "query",
                        "SELECT id * 2 AS ref, COALESCE(stock, 0) AS n FROM dual WHERE COALESCE(stock, 1) > 0",
                        "primary_keys",
                        "ref"),
                KEY_ONLY,
                ITEMS);

        List<Event> results = map(labelled, delete(1), update(2, 0), update(3, 5));

        assertThat(shown(results)).containsExactly("DELETE [2, null]", "DELETE [4, null]", "UPDATE_AFTER [6, 5]");
        assertThat(((Row) results.get(2)).before().get(1)).isNull();
        assertThat(labelled.tables().get(0).columns().get(1).nullable()).isTrue();
        assertThat(labelled.changes().keyOnly()).isEqualTo(KEY_ONLY.keyOnly());
    }

    @Test
    void whatNeedsMoreThanTheDeclaredKeyIsRefusedWhenPlanning() {
        assertThatThrownBy(() -> plan(
                        new SqlFactory(),
                        Map.of("query", "SELECT * FROM dual", "primary_keys", List.of("id", "stock")),
                        KEY_ONLY,
                        ITEMS))
                .hasMessageContainingAll("old value of \"stock\"", "The log has no more.", "Keep that key");
        assertThatThrownBy(() -> plan(
                        new SqlFactory(),
                        Map.of(
                                "query",
                                "SELECT id, n FROM dual LATERAL VIEW EXPLODE(ARRAY(stock, 1)) AS n",
                                "primary_keys",
                                List.of("id", "n")),
                        KEY_ONLY,
                        ITEMS))
                .hasMessageContainingAll("EXPLODE needs the old array", "The log has no more.");
    }

    @Test
    void aPartOfADocumentKeepsItsFactsThroughExpressions() {
        Column site = Column.of("site", new GeometryType(GeometryKind.POINT)).withOption(Column.SRID, 4326L);
        Column offers = Column.of("offers", new ArrayType(new RowType(List.of(site.asField()))))
                .withOption(Column.NESTED, true);
        Column brand = Column.of("brand", new RowType(List.of(site.asField(), offers.asField())))
                .withOption(Column.NESTED, true);

        CatalogTable output = sql(
                        "SELECT id, brand, COALESCE(brand.offers, ARRAY()) AS offers, brand.site AS site FROM dual",
                        KEY_ONLY,
                        table("items", brand))
                .tables()
                .get(0);

        assertThat(output.columns().subList(1, 4)).containsExactly(brand, offers, site);
        assertThat(CatalogTableJson.read(CatalogTableJson.write(output))).isEqualTo(output);
    }

    private static Row delete(int id) {
        return partial(Row.delete(ITEMS, 0, new Object[] {id, null}));
    }

    private static Row update(int id, int stock) {
        return partial(Row.update(ITEMS, 0, new Object[] {id, null}, new Object[] {id, stock}, new int[] {0}));
    }

    private static Row partial(Row row) {
        row.markPartial();
        return row;
    }
}
