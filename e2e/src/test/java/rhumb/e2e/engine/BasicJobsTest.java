package rhumb.e2e.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Result;
import rhumb.e2e.Rhumb;
import rhumb.e2e.Running;
import rhumb.testing.jobs.Collected;

class BasicJobsTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    @TempDir
    Path folder;

    @Test
    void theConsolePrintsListedRowsOfEveryKind() {
        Result result = Rhumb.job(folder, """
                source { FakeSource {
                  schema { table = shop.depots, fields { id = int, name = string, site = "GEOMETRY(4326)" }, primaryKey { columnNames = [id] } }
                  rows = [
                    { kind = INSERT, fields = [1, "Setúbal", "POINT(-8.9 38.5)"] }
                    { kind = update_before, fields = [1, "Setúbal", null] }
                    { kind = UPDATE_AFTER, fields = [2, 007, null] }
                    { kind = DELETE, fields = [2, null, null] }
                  ]
                } }
                transform {}
                sink { console {} }
                """).run().assertDone();

        assertThat(result.out().lines()).containsExactly("""
                {"table":"shop.depots","kind":"INSERT","row":{"id":1,"name":"Setúbal","site":{"srid":4326,"shape":{"type":"Point","coordinates":[-8.9,38.5]}}}}""", """
                {"table":"shop.depots","kind":"UPDATE_AFTER","before":{"id":1,"name":"Setúbal","site":null},"row":{"id":2,"name":"007","site":null}}""", """
                {"table":"shop.depots","kind":"DELETE","row":{"id":2,"name":null,"site":null}}""");
        assertThat(result.err()).contains("Done: 3 rows in ");
    }

    @Test
    void twoCommandsAtOnceKeepTheirRowsAndMessagesApart() {
        String text = """
                env { tag_filter.%1$s_wind = 1 }
                source { FakeSource { schema.fields { %1$s = int }, rows = [{ fields = [1] }] } }
                sink { Console {} }
                """;
        try (Running north = Rhumb.job(folder, text.formatted("north")).start();
                Running south = Rhumb.job(folder, text.formatted("south")).start()) {
            Result first = north.awaitEnd().assertDone();
            Result second = south.awaitEnd().assertDone();

            assertThat(List.of(first.out(), first.err()))
                    .allSatisfy(said -> assertThat(said).contains("north").doesNotContain("south"));
            assertThat(List.of(second.out(), second.err()))
                    .allSatisfy(said -> assertThat(said).contains("south").doesNotContain("north"));
        }
    }

    @Test
    void valuesOfEveryTypeCrossAnExchangeUnchanged() {
        try (Collected chained = new Collected();
                Collected exchanged = new Collected()) {
            Rhumb.job(folder, """
                    env { parallelism = 2 }
                    source { FakeSource { row.num = 100, split.num = 3, schema {
                      fields {
                        id = bigint, a = string, b = boolean, c = tinyint, d = smallint, e = int, f = float, g = double
                        h = "decimal(65, 30)", i = null, j = bytes, k = date, l = time, m = timestamp, n = timestamp_tz
                        o = array<bytes>, p = "map<string, map<int, decimal(5, 2)>>", q { r = int, s { t = string } }
                        u = "GEOMETRY(4294967295)", v = "GEOGRAPHY(4326)"
                      }
                      primaryKey { columnNames = [id] }
                    } } }
                    sink { %s, %s }
                    """.formatted(chained.keyedSink(), exchanged.sink("parallelism = 3")))
                    .run()
                    .assertDone();

            assertThat(chained.rows()).hasSize(200).doesNotHaveDuplicates();
            assertThat(exchanged.rows()).containsExactlyInAnyOrderElementsOf(chained.rows());
        }
    }

    @Test
    void severalSourcesTablesAndSinksShareOneJob() throws IOException {
        try (Collected both = new Collected();
                Collected last = new Collected()) {
            Rhumb job = Rhumb.job(folder, """
                    source {
                      FakeSource { result_table_name = pair, tables_configs = [
                        { row.num = 2, schema { table = db.a, fields { x = int } } }
                        { row.num = 3, schema { table = db.b, fields { y = string } } }
                      ] }
                      FakeSource { schema.fields { z = date } }
                    }
                    sink { %s, %s }
                    """.formatted(
                            both.sink("source_table_name = [pair, fakesource_result_table2]"), last.keyedSink()));

            JsonNode plan = JSON.readTree(job.plan("--json").assertDone().out());
            assertThat(job.state()).doesNotExist();
            assertThat(plan.at("/steps/0/tables").findValuesAsText("id")).containsExactly("db.a", "db.b");
            assertThat(plan.at("/steps/1/tables/0/catalog").asText()).isEqualTo("FakeSource");
            assertThat(plan.get("edges").findValuesAsText("from"))
                    .containsExactly("source FakeSource[pair]", "source FakeSource[#2]", "source FakeSource[#2]");
            assertThat(job.plan().assertDone().out())
                    .contains("table db.b, no key\n    y  STRING", "reads FakeSource[pair], exchange FORWARD");

            job.run().assertDone();
            assertThat(List.of(
                            both.rows("a").size(),
                            both.rows("b").size(),
                            both.rows().size()))
                    .containsExactly(2, 3, 10);
            assertThat(last.rows()).hasSize(5).isEqualTo(both.rows("fakesource_result_table2"));
        }
    }

    @Test
    void assertJudgesTablesValuesAndCounts() {
        String text = """
                env { parallelism = 2 }
                source { FakeSource {
                  row.num = 10, int.min = 3, int.max = 7, string.template = [ab]
                  schema { table = db.t, columns = [{ name = n, type = int, nullable = false }, { name = s, type = string, columnLength = 9 }]
                           primaryKey { name = pk, columnNames = [n] } }
                } }
                sink { Assert { rules {
                  table-names = [db.t]
                  row_rules = [{ rule_type = MIN_ROW, rule_value = 20 }]
                  tables_configs = [{ table_path = db.t, row_rules = [{ rule_type = MAX_ROW, rule_value = ${most:20} }] }]
                  field_rules = [
                    { field_name = n, field_type = ${type:int}, field_value = [{ rule_type = MIN, rule_value = ${min:3} }, { rule_type = MAX, rule_value = 7 }] }
                    { field_name = s, field_value = [{ rule_type = NOT_NULL, equals_to = ab }, { rule_type = MAX_LENGTH, rule_value = 2 }] }
                  ]
                  catalog_table_rule {
                    table_identifier_rule { catalog_name = FakeSource, table = db.t }
                    primary_key_rule { primary_key_name = pk, primary_key_columns = [n] }
                    column_rule = [{ name = n, nullable = false }, { name = s, type = string, column_length = ${length:9} }]
                  }
                } } }
                """;
        Rhumb job = Rhumb.job(folder, text);

        job.run().assertDone();
        job.run("-i", "most=19")
                .assertFailed("job.conf:10: Assert failed: db.t got 20 rows in this run, and MAX_ROW is 19.");
        job.run("-i", "min=8").assertFailed("job.conf:12: Assert failed on db.t, key n=", "the rule is MIN 8");
        job.run("-i", "type=bigint").assertRefused("column \"n\" is INT, and the rule says BIGINT");
        job.run("-i", "length=8").assertRefused("column_length is 8, and the table has 9");
    }
}
