package rhumb.sql.transform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rhumb.sql.transform.Steps.insert;
import static rhumb.sql.transform.Steps.map;
import static rhumb.sql.transform.Steps.shown;
import static rhumb.sql.transform.Steps.table;
import static rhumb.sql.transform.Steps.update;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rhumb.core.event.Row;
import rhumb.core.event.SchemaChange;
import rhumb.core.event.Truncation;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.CatalogTableJson;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.core.type.BasicType;
import rhumb.core.type.RowType;
import rhumb.spi.Changes;
import rhumb.spi.TableTransform;
import rhumb.spi.TableTransformFactory;
import rhumb.spi.error.RowException;

/** The expected values are those that SeaTunnel's manual and source give. */
class SeaTunnelTransformsTest {
    private static final CatalogTable PEOPLE = table("user_shop", Column.of("name", BasicType.STRING));

    private static TableTransform plan(TableTransformFactory factory, Map<String, ?> settings, CatalogTable... tables) {
        return Steps.plan(factory, settings, Changes.ALL, tables.length == 0 ? new CatalogTable[] {PEOPLE} : tables);
    }

    private static List<Object> values(TableTransform transform, String name) {
        return ((Row) map(transform, insert(PEOPLE, 1, name)).get(0)).values();
    }

    private static Map<String, ?> column(String path, String type, String onError) {
        return Map.of(
                "src_field",
                "name",
                "path",
                path,
                "dest_field",
                "v",
                "dest_type",
                type,
                "column_error_handle_way",
                onError);
    }

    private static TableTransform jsonPath(Map<String, ?> column, CatalogTable... tables) {
        return plan(new JsonPathFactory(), Map.of("columns", List.of(column)), tables);
    }

    @Test
    void aCopyIsAddedOrTakesTheOldColumnsPlace() {
        TableTransform added = plan(new CopyFactory(), Map.of("fields", Map.of("id2", "id")));
        TableTransform over = plan(new CopyFactory(), Map.of("src_field", "id", "dest_field", "name"));

        assertThat(values(added, "Al")).containsExactly(1, "Al", 1);
        assertThat(added.tables().get(0).primaryKeyColumns()).containsExactly("id");
        assertThat(values(over, "Al")).containsExactly(1, 1);
    }

    @Test
    void theLastPartOfASplitTakesTheRest() {
        TableTransform split = plan(
                new SplitFactory(),
                Map.of("split_field", "name", "separator", " +", "output_fields", List.of("name", "rest")));

        assertThat(values(split, "Joy  de Ding")).containsExactly(1, "Joy", "de Ding");
        assertThat(values(split, "Joy ")).containsExactly(1, "Joy", "");
        assertThat(values(split, "")).containsExactly(1, "", null);
        assertThat(values(split, null)).containsExactly(1, null, null);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            .     | $1   | false | false | a$1b$1c
            [.]   | _    | true  | false | a_b_c
            (.)[.] | $1$1 | true  | true  | aab.c
            """)
    void replaceTakesTextAsTextUnlessToldOtherwise(
            String pattern, String by, String regex, String first, String result) {
        TableTransform replace = plan(
                new ReplaceFactory(),
                Map.of(
                        "replace_field",
                        "name",
                        "pattern",
                        pattern,
                        "replacement",
                        by,
                        "is_regex",
                        regex,
                        "replace_first",
                        first));

        assertThat(values(replace, "a.b.c")).containsExactly(1, result);
        assertThat(values(replace, null)).containsExactly(1, null);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            $.n          | int                        | 42
            n            | string                     | 42
            $.quoted     | decimal(4,2)               | 10.50
            $['two, x']  | boolean                    | true
            $.day        | date                       | 2023-10-29
            $.at         | timestamp                  | 2023-10-29T16:12:43
            $.list[0]    | string                     | {"k":1}
            $.list       | array<map<string, string>> | [{k=1}]
            $.list       | array<{k = bigint}>        | [[1]]
            $.none       | int                        | null
            """)
    void jsonPathGivesTheTypeThatIsAskedFor(String path, String type, String result) {
        String json = """
                {"n": 42, "quoted": "10.5", "two, x": true, "day": "2023-10-29", "at": "2023-10-29 16:12:43", "list": [{"k": 1}], "none": null}""";

        assertThat(String.valueOf(
                        values(jsonPath(column(path, type, "FAIL")), json).get(2)))
                .isEqualTo(result);
    }

    @Test
    void jsonPathTakesListsAndCountsTheFieldsOfARow() {
        CatalogTable nested = table(
                "t",
                Column.of(
                        "col",
                        new RowType(List.of(
                                new RowType.Field("name", BasicType.STRING),
                                new RowType.Field("age", BasicType.INT)))));
        TableTransform both = jsonPath(
                Map.of("src_field", "col", "path", List.of("$[0]", "$.age"), "dest_field", List.of("a", "b")), nested);

        assertThat(((Row) map(both, insert(nested, 1, List.of("Al", 18))).get(0)).values())
                .endsWith("Al", "18");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", "{\"n\": 1.5}", "{\"n\": [1]}", "{\"n\": 1", ""})
    void anErrorInJsonFailsTheRowOrIsSkippedAndASkippedRowIsTakenBack(String bad) {
        String good = "{\"n\": 1}";
        TableTransform skipping = plan(
                new JsonPathFactory(),
                Map.of(
                        "row_error_handle_way",
                        "SKIP",
                        "columns",
                        List.of(Map.of("src_field", "name", "path", "$.n", "dest_field", "name", "dest_type", "int"))));
        TableTransform failing = jsonPath(column("$.n", "int", "FAIL"));

        assertThatThrownBy(() -> values(failing, bad))
                .isInstanceOf(RowException.class)
                .hasMessageContainingAll("key id=1", "column \"v\"");
        assertThat(map(failing, update(PEOPLE, List.of(1, bad), List.of(1, good))))
                .hasSize(1);
        assertThat(values(jsonPath(column("$.n", "int", "SKIP")), bad)).containsExactly(1, bad, null);
        assertThat(shown(map(
                        skipping,
                        insert(PEOPLE, 1, bad),
                        update(PEOPLE, List.of(1, bad), List.of(1, good)),
                        update(PEOPLE, List.of(1, good), List.of(1, bad)))))
                .containsExactly("INSERT [1, 1]", "DELETE [1, 1]");
        assertThat(skipping.whyLeftOut(insert(PEOPLE, 1, bad)).orElseThrow()).contains("is set to skip");
    }

    @Test
    void aRenamedColumnIsRenamedByTheSameRules() {
        TableTransform rename = plan(
                new FieldRenameFactory(),
                Map.of(
                        "convert_case",
                        "UPPER",
                        "prefix",
                        "F_",
                        "suffix",
                        "_S",
                        "specific",
                        List.of(Map.of("field_name", "id", "target_name", "key")),
                        "replacements_with_regex",
                        List.of(
                                Map.of("replace_from", "e", "replace_to", "3"),
                                Map.of("replace_from", "am", "replace_to", "$x"),
                                Map.of("replace_from", "n", "replace_to", "whole", "is_regex", "false"))));
        CatalogTable later = table("user_shop", Column.of("level", BasicType.STRING));

        SchemaChange change = (SchemaChange) map(rename, new SchemaChange(PEOPLE, later, 1, Map.of("name", "level")))
                .get(0);

        assertThat(rename.tables().get(0).primaryKeyColumns()).containsExactly("key");
        assertThat(change.renamedColumns()).isEqualTo(Map.of("F_N$xE_S", "F_L3V3L_S"));
    }

    @Test
    void laterStepsKnowATableByItsNewNameAndItKeepsItsId() {
        CatalogTable other = table("stock");
        List<CatalogTable> merged = plan(
                        new TableMergeFactory(),
                        Map.of("table_match_regex", "shop.user_.*", "database", "all", "table", "user_all"),
                        PEOPLE,
                        other)
                .tables();
        TableTransform rename = plan(
                new TableRenameFactory(),
                Map.of(
                        "table_path",
                        "all.user_all",
                        "convert_case",
                        "UPPER",
                        "prefix",
                        "cdc_",
                        "replacements_with_regex",
                        List.of(Map.of("replace_from", "user", "replace_to", "u"))),
                merged.get(0),
                merged.get(1));
        CatalogTable renamed = map(rename, new Truncation(merged.get(0))).get(0).table();

        assertThat(rename.tables()).containsExactly(renamed, other);
        assertThat(List.of(renamed.id(), renamed.name(), renamed.whole().orElseThrow()))
                .map(TableId::toString)
                .containsExactly("shop.user_shop", "ALL.cdc_u_ALL", "all.user_all");
        assertThat(CatalogTableJson.read(CatalogTableJson.write(renamed))).isEqualTo(renamed);
        assertThat(rename.identityFor(PEOPLE.id())).isPresent();
        assertThat(Steps.sql("SELECT id FROM cdc_u_ALL", Changes.ALL, renamed)
                        .tables()
                        .get(0)
                        .name())
                .isEqualTo(renamed.name());
    }

    @Test
    void whatCannotWorkIsRefusedWhenPlanning() {
        assertThatThrownBy(() -> jsonPath(column("$.a[*]", "string", "SKIP")))
                .hasMessageContaining("There are no wildcards");
        assertThatThrownBy(() -> jsonPath(column("$.a.length()", "int", "SKIP")))
                .hasMessageContaining("ends in a function");
        assertThatThrownBy(() -> plan(
                        new ReplaceFactory(),
                        Map.of("replace_field", "name", "pattern", "a", "replacement", "$1", "is_regex", "true")))
                .hasMessageContaining("a group that pattern lacks");
        assertThatThrownBy(() ->
                        plan(new ReplaceFactory(), Map.of("replace_field", "id", "pattern", "1", "replacement", "2")))
                .hasMessageContaining("need its primary key");
        assertThatThrownBy(() -> plan(
                        new SplitFactory(),
                        Map.of("split_field", "name", "separator", " ", "output_fields", List.of("name", "name"))))
                .hasMessageContaining("two columns would be named \"name\"");
        assertThatThrownBy(() -> plan(
                        new FieldRenameFactory(),
                        Map.of("replacements_with_regex", List.of(Map.of("replace_from", ".+", "replace_to", "x")))))
                .hasMessageContaining("two columns would be named \"x\"");
    }
}
