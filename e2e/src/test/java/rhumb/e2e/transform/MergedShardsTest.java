package rhumb.e2e.transform;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Result;
import rhumb.e2e.Rhumb;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

/** SeaTunnel's seven common transforms in one job, from MySQL's shards to an index and to a database. */
class MergedShardsTest {
    private final MySqlClient source = TestServers.mysql().newDatabase();
    private final MySqlClient target = TestServers.mysql().newDatabase();
    private final SearchClient search = TestServers.openSearch();
    private final String prefix = search.newIndexName();
    private final String index = prefix + "cdc_users";

    @TempDir
    Path folder;

    @Test
    void bothTargetsEqualTheShardsThroughChangesSchemaChangesAndAResync() {
        source.execute(
                "CREATE TABLE user_1 (id INT PRIMARY KEY, name VARCHAR(40), details JSON)",
                "CREATE TABLE user_2 LIKE user_1",
                "CREATE TABLE shop (id INT PRIMARY KEY, city TEXT)",
                "INSERT INTO shop VALUES (1, 'Oslo')",
                "INSERT INTO user_1 VALUES (1, 'Joy Ding', '{\"age\": 20}'), (3, 'Kin', '{}'), (5, 'Al de Dom', '{\"age\": 5}')",
                "INSERT INTO user_2 VALUES (2, 'May Ding', '{\"age\": 30}'), (4, 'Bo Dom', '{\"age\": 40}')");
        Rhumb job = Rhumb.job(folder, """
                env { job.mode = STREAMING, checkpoint.interval = 200 }
                source { MySQL-CDC { %s, database-names = [%s], schema-changes.enabled = true } }
                transform {
                  TableMerge { table_match_regex = ".*user_.*", database = user_db, table = users }
                  Copy { table_path = user_db.users, fields { slug = name } }
                  Replace { table_path = user_db.users, replace_field = slug, pattern = " ", replacement = "_" }
                  Split { table_path = user_db.users, split_field = name, separator = " ", output_fields = [first, rest] }
                  JsonPath {
                    table_path = user_db.users
                    row_error_handle_way = SKIP
                    columns = [{ src_field = details, path = "$.age", dest_field = age, dest_type = int }]
                  }
                  FieldRename { prefix = f_ }
                  TableRename { prefix = cdc_ }
                }
                sink {
                  Elasticsearch { hosts = ["%s"], index = "%s${table_name}", parallelism = 2 }
                  Jdbc { %s, generate_sink_sql = true, primary_keys = ["${primary_key}"] }
                }
                """.formatted(
                        Rhumb.connection(source.newSyncUser()),
                        source.databaseName(),
                        search.url(),
                        prefix,
                        Rhumb.connection(target)));
        assertThat(job.plan().assertDone().out()).contains("user_1 as user_db.cdc_users");
        job.runUntilCaughtUp().assertDone();
        assertTargetsEqualTheShards();

        source.execute(
                "UPDATE user_1 SET details = IF(id = 3, '{\"age\": 33}', '{}') WHERE id < 5",
                "INSERT INTO user_1 VALUES (4, 'Bo Dom', '{\"age\": 40}')",
                "DELETE FROM user_2 WHERE id = 4",
                "ALTER TABLE user_2 ADD COLUMN level INT",
                "INSERT INTO user_2 VALUES (6, 'Di Do', '{\"age\": 6}', 7)",
                "ALTER TABLE shop RENAME COLUMN city TO town");
        job.runUntilCaughtUp().assertDone();
        assertThat(search.document(index, "6").orElseThrow().get("f_level").asInt())
                .isEqualTo(7);
        assertThat(target.query("SELECT f_id, f_town FROM cdc_shop")).containsExactly(List.of(1, "Oslo"));
        assertTargetsEqualTheShards();
        assertThat(job.startCommand("explain", "--table", "user_1", "--key", "1")
                        .awaitEnd()
                        .out())
                .contains("JsonPath cannot read \"age\"");

        search.delete("/" + index + "/_doc/5");
        target.execute("DELETE FROM cdc_users WHERE f_id = 5");
        job.startCommand("verify").awaitEnd().assertFailed();
        job.startCommand("resync", "--table", "user_1").awaitEnd().assertDone();
        job.runUntilCaughtUp().assertDone();
        assertTargetsEqualTheShards();
        job.startCommand("verify").awaitEnd().assertDone();

        source.execute("INSERT INTO user_1 VALUES (2, 'A Twin', '{\"age\": 2}')");
        assertThat(job.startCommand("verify").awaitEnd().assertFailed().out())
                .contains("Several source rows have this key");

        source.execute("DELETE FROM user_2 WHERE id = 2");
        job.runUntilCaughtUp().assertDone();
        assertTargetsEqualTheShards();
    }

    @Test
    void shardsThatCountTheirOwnIdsAreRefusedUntilTheShardIsInTheKey() {
        source.execute(
                "CREATE TABLE user_1 (id INT PRIMARY KEY, name VARCHAR(9))",
                "CREATE TABLE user_2 (id BIGINT PRIMARY KEY, name VARCHAR(9))",
                "INSERT INTO user_1 VALUES (1, 'Joy'), (7, 'Kin')",
                "INSERT INTO user_2 VALUES (2, 'May'), (7, 'Bo')");
        String text = """
                env { job.mode = STREAMING, checkpoint.interval = 200 }
                source { MySQL-CDC { %s, database-names = [%s] } }
                transform {
                  %%s
                  TableMerge { table = users }
                }
                sink { %%s }
                """.formatted(Rhumb.connection(source.newSyncUser()), source.databaseName());
        String jdbc = "Jdbc { %s }".formatted(Rhumb.connection(target));
        String[] collision = {"user_1 and", "user_2 into users", "key id=7", "primary_keys = [tenant, shard, id]"};
        Rhumb job = Rhumb.job(folder, text.formatted("", jdbc));
        job.runUntilCaughtUp().assertRefused(collision);
        assertThat(target.query("SHOW TABLES")).isEmpty();
        job.edit(text.formatted("", jdbc.replace(" }", ", primary_keys = [name] }")))
                .startCommand("check")
                .awaitEnd()
                .assertDone();

        job.edit(text.formatted(
                "", "Elasticsearch { hosts = [\"%s\"], index = \"%s\" }".formatted(search.url(), index)));
        Result checked = job.startCommand("check").awaitEnd();
        assertThat(checked.exitCode()).isNotZero();
        assertThat(checked.out() + checked.err()).contains(collision);

        String lake = "Iceberg { iceberg.catalog.config { type = hadoop, warehouse = \"%s/lake\" } }".formatted(folder);
        job.edit(text.formatted("", lake)).plan().assertRefused("would take the other's row", "disjoint_keys");

        String byShard =
                "Metadata { metadata_fields { Database = tenant, Table = shard }, primary_keys = [tenant, shard, id] }";
        job.edit(text.formatted(byShard, jdbc)).runUntilCaughtUp().assertDone();
        assertThat(target.column(String.class, "SELECT CONCAT_WS(' ', shard, id, name) FROM users"))
                .containsExactlyInAnyOrder("user_1 1 Joy", "user_1 7 Kin", "user_2 2 May", "user_2 7 Bo");
    }

    @Test
    void otherSinksKnowTheMergedTableByItsName() {
        String shard =
                "{ schema { table = db.s%1$s, fields.id = int, primaryKey.columnNames = [id] }, rows = [{ fields = [%1$s] }] }";
        String text = """
                source { FakeSource { tables_configs = [%s, %s] } }
                transform { TableMerge { database = whole, table = users } }
                sink {
                  Console {}
                  Assert { rules.tables_configs = [{ table_path = whole.users, row_rules = [{ rule_type = MIN_ROW, rule_value = 2 }] }] }
                  LocalFile { path = "%3$s/files/${table_name}", file_format_type = json }
                  Iceberg { iceberg.catalog.config { type = hadoop, warehouse = "%3$s/lake" }, disjoint_keys = %%s }
                }
                """.formatted(shard.formatted(1), shard.formatted(2), folder);
        Rhumb job = Rhumb.job(folder, text.formatted(false));
        job.run().assertRefused("have a key in common", "FakeSource", "disjoint_keys = true");
        Result result = job.edit(text.formatted(true)).run();

        assertThat(result.assertDone().out().lines())
                .filteredOn(line -> line.contains("\"whole.users\""))
                .hasSize(2);
        assertThat(folder.resolve("files").toFile().list()).containsExactly("users");
        assertThat(folder.resolve("lake/whole").toFile().list()).containsExactly("users");
    }

    private void assertTargetsEqualTheShards() {
        assertThat(indexed()).isEqualTo(expected());
        assertThat(target.column(
                        String.class,
                        "SELECT CONCAT_WS('|', f_id, f_slug, f_first, f_rest, f_age) FROM cdc_users ORDER BY f_id"))
                .isEqualTo(expected());
    }

    private List<String> expected() {
        return source.column(String.class, """
                SELECT CONCAT_WS('|', id, REPLACE(name, ' ', '_'), SUBSTRING_INDEX(name, ' ', 1),
                  IF(LOCATE(' ', name), SUBSTRING(name, LOCATE(' ', name) + 1), NULL), details->>'$.age')
                FROM (SELECT id, name, details FROM user_1 UNION ALL SELECT id, name, details FROM user_2) users
                WHERE JSON_CONTAINS_PATH(details, 'one', '$.age') ORDER BY id""");
    }

    private List<String> indexed() {
        return search.documents(index).values().stream()
                .map(document -> Stream.of("f_id", "f_slug", "f_first", "f_rest", "f_age")
                        .filter(document::hasNonNull)
                        .map(name -> document.get(name).asText())
                        .collect(Collectors.joining("|")))
                .sorted()
                .toList();
    }
}
