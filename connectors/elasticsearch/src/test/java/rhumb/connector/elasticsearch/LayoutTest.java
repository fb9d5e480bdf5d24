package rhumb.connector.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rhumb.connector.elasticsearch.DirectSink.insert;
import static rhumb.connector.elasticsearch.DirectSink.json;
import static rhumb.connector.elasticsearch.DirectSink.table;
import static rhumb.connector.elasticsearch.DirectSink.tableOf;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import rhumb.core.event.SchemaChange;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.type.BasicType;
import rhumb.spi.Changes;
import rhumb.spi.StepFolder;
import rhumb.testing.SearchClient;
import rhumb.testing.SearchProxy;
import rhumb.testing.TestServers;

/** An index is as {@code mappings}, {@code index_settings} and {@code embed_json} say, or the job does not run. */
@Tag("server")
class LayoutTest {
    private static final String SERVERS = "rhumb.testing.TestServers#searchServers";
    private static final CatalogTable TEXTS = tableOf(BasicType.STRING);
    private static final Column ID = TEXTS.columns().get(0);

    @TempDir
    Path folder;

    private final SearchClient search = TestServers.openSearch();
    private final String index = search.newIndexName();

    @ParameterizedTest
    @MethodSource(SERVERS)
    void aTablesOwnLayoutIsLaidOverTheSinksAndMayHaveFieldsThatAreNoColumn(SearchClient server) {
        CatalogTable other = table("other", TEXTS.columns().toArray(Column[]::new));
        String options = """
                'schema-validation-mode': 'strict', 'index_settings': {'number_of_shards': 2, 'number_of_replicas': 0},
                'mappings': {'v.analyzer': 'simple'}, 'table_layouts': [{'table_path': 'db.t',
                  'index_settings': {'index.number_of_shards': 3},
                  'mappings': {'v.copy_to': 'search.all', 'search.all.type': 'text', 'n': {'type': 'alias', 'path': 'id'}}}]""";
        DirectSink.open(server.url(), index + "-${table_name}", options, TEXTS, other)
                .deliver(insert(TEXTS, 1, "running"), insert(other, 1, "running"));

        assertThat(server.ids(index + "-t", json("{'match': {'v': 'running7'}}")))
                .containsExactly("1");
        assertThat(server.ids(index + "-t", json("{'match': {'search.all': 'running'}}")))
                .containsExactly("1");
        assertThat(server.ids(index + "-t", json("{'term': {'n': 1}}"))).containsExactly("1");
        assertThat(server.mapping(index + "-other").fieldNames()).toIterable().containsExactly("id", "v");
        assertThat(server.get(index + "-t/_settings")
                        .findValue("number_of_shards")
                        .asInt())
                .isEqualTo(3);
        assertThat(server.get(index + "-t/_settings")
                        .findValue("number_of_replicas")
                        .asInt())
                .isZero();
        assertThat(server.get(index + "-other/_settings")
                        .findValue("number_of_shards")
                        .asInt())
                .isEqualTo(2);

        Map.of(
                        options.replace("db.t", "db.u"),
                        "table_layouts names \"db.u\"",
                        options.replace("'v.copy_to': 'search.all', ", ""),
                        "mappings names \"search\", which is not a column of db.t",
                        options,
                        "Their index_settings differ",
                        options.replace("shards': 3", "shards': 2"),
                        "Their mappings of \"v\" differ")
                .forEach((wrong, words) -> assertThatThrownBy(() ->
                                DirectSink.open(server.url(), index, wrong + ", 'disjoint_keys': true", TEXTS, other))
                        .hasMessageContaining(words));
    }

    @Test
    void aCopyToTargetThatIsAddedOnAResumeFindsTheOldDocuments() {
        String routed = "'routing': '${v}'";
        planned(search.url(), routed).prepare().deliver(insert(TEXTS, 1, "running"));
        String options =
                routed + ", 'mappings': {'v.copy_to': ['all'], 'all': {'type': 'text', 'analyzer': 'english'}}";

        resume(search.url(), options);

        assertThat(search.ids(index, json("{'match': {'all': 'runs'}}"))).containsExactly("1");
        assertThatThrownBy(() -> resume(search.url(), options.replace("english", "german")))
                .hasMessageContainingAll("all.analyzer is english in the index", "rhumb rebuild");
    }

    @Test
    void anEditIsAppliedOnAResumeOrRefusedUntilARebuild() {
        String analyzer = ", 'mappings': {'v.analyzer': 'standard'}";
        String first = "'index_settings': {'refresh_interval': '7s', 'number_of_replicas': 0}" + analyzer;
        planned(search.url(), first).prepare().deliver(insert(TEXTS, 1, "running"));
        Map.of(
                        first.replace("standard", "english"),
                        "v.analyzer is standard in the index, and english",
                        first.replace(analyzer, ""),
                        "v.analyzer is standard in the index, and not set",
                        first.replace("'number_of_replicas': 0", "'number_of_shards': 2"),
                        "number_of_shards is 1",
                        first + ", 'embed_json': 'v'",
                        "embed_json: column \"v\"")
                .forEach((options, words) -> assertThatThrownBy(() -> resume(search.url(), options))
                        .hasMessageContainingAll(words, "rhumb rebuild"));
        search.put(index + "/_settings", Map.of("number_of_replicas", 2));

        String edited = first.replace("'refresh_interval': '7s'", "'max_result_window': 20000")
                .replace("'standard'", "'standard', 'v.search_analyzer': 'whitespace', 'v.fields.raw.type': 'keyword'");
        try (DirectSink sink = planned(search.url(), edited)) {
            sink.target().checkSchemaToResume();
            assertThat(setting("refresh_interval")).as("after the check alone").isEqualTo("7s");
            sink.target().claim(true);
        }

        assertThat(setting("refresh_interval")).isEmpty();
        assertThat(setting("max_result_window")).isEqualTo("20000");
        assertThat(setting("number_of_replicas"))
                .as("what was changed by hand, and not edited")
                .isEqualTo("2");
        assertThat(search.mapping(index).at("/v/search_analyzer").asText()).isEqualTo("whitespace");
        assertThat(ids(search, "'term': {'v.raw': 'running'}")).containsExactly("1");
    }

    @Test
    void rowsFromBeforeARenameAreReplayedAsTheJsonThatTheyWere() {
        CatalogTable renamed = table("t", ID, Column.of("w", BasicType.STRING));
        open(search, "'embed_json': 'v'", TEXTS).deliver(insert(TEXTS, 1, "{\"a\": 1}"));
        assertThatThrownBy(() ->
                        open(search, "'embed_json': 'v'", TEXTS).deliver(new SchemaChange(TEXTS, renamed, 1, Map.of())))
                .hasMessageContaining("\"v\" has given way to [w], and embed_json");

        open(search, "'embed_json': 'w'", renamed)
                .deliver(insert(TEXTS, 2, "{\"a\": 2}"), new SchemaChange(TEXTS, renamed, 1, Map.of("v", "w")));
        assertThat(search.document(index, "2")).hasValue(json("{'id': 2, 'v': {'a': 2}}"));
    }

    @ParameterizedTest
    @MethodSource(SERVERS)
    void theFirstValueOfEmbeddedJsonDoesNotNarrowItsField(SearchClient server) {
        open(server, "'embed_json': 'v'", TEXTS)
                .write(insert(
                        TEXTS,
                        1,
                        "{\"price\": 16, \"in\": [{\"big\": 9007199254740992, \"x\": 0.5}], \"due\": \"2024-01-31\"}"))
                .flush()
                .deliver(
                        insert(
                                TEXTS,
                                2,
                                "{\"price\": 16.7, \"in\": {\"big\": 9007199254740993, \"x\": 0.50000001}, \"due\": \"soon\"}"));

        for (String query : List.of(
                "'range': {'v.price': {'gt': 16.5}}",
                "'range': {'v.in.x': {'gt': 0.5}}",
                "'term': {'v.in.big.keyword': '9007199254740993'}",
                "'match': {'v.due': 'soon'}")) {
            assertThat(ids(server, query)).as(query).containsExactly("2");
        }
        assertThat(ids(server, "'range': {'v.due.date': {'lt': '2025'}}")).containsExactly("1");
    }

    @Test
    void aFractionForAFieldThatWasMappedAsWholeFailsItsRow() {
        search.put(index, json("{'mappings': {'_meta': {'rhumb': 1}, 'properties': {'id': {'type': 'long'}}}}"));
        search.put(index + "/_doc/0", json("{'v': {'price': 16}}"));

        assertThatThrownBy(() -> open(search, "'embed_json': 'v'", TEXTS)
                        .deliver(
                                insert(TEXTS, 1, "{\"price\": 17.0, \"size\": 1}"),
                                insert(TEXTS, 2, "{\"size\": 1.5, \"price\": [1, 16.7]}")))
                .hasMessageContainingAll("key id=2", "\"v.price\"", "16.7", "rhumb rebuild");
        assertThat(search.mapping(index).at("/v/properties/size/type").asText()).isEqualTo("double");
    }

    @Test
    void aFractionThatAnIndexWithoutTheTemplatesHasCutOffRefusesTheResume() {
        search.put(index, json("{'mappings': {'_meta': {'rhumb': 1}, 'properties': {'id': {'type': 'long'}}}}"));
        search.put(index + "/_doc/1", json("{'v': {'price': 16}}"));
        search.put(index + "/_doc/2", json("{'v': {'price': 16.7}}"));
        assertThatThrownBy(() -> resume(search.url(), "'embed_json': 'v'"))
                .hasMessageContainingAll("\"v.price\"", "16.7 in document \"2\"", "rhumb rebuild");

        search.delete(index + "/_doc/2");
        resume(search.url(), "'embed_json': 'v'");
    }

    @ParameterizedTest
    @MethodSource(SERVERS)
    void aFirstStartHoldsAnExistingIndexAgainstTheOptionsHoweverTheServerSpellsThem(SearchClient server) {
        String options = """
                'index_settings': {'number_of_shards': 2, 'number_of_routing_shards': 4, 'index.codec': 'best_compression',
                  'sort.field': ['id'], 'analysis.analyzer.own': {'tokenizer': 'standard', 'filter': ['lowercase']}},
                'mappings': {'v': {'analyzer': 'own', 'search_analyzer': 'own', 'index': true%s}}""";
        open(server, options.formatted(""), TEXTS).deliver(insert(TEXTS, 1, "A b"));

        open(server, options.formatted(", 'fields.raw.type': 'keyword'"), TEXTS).deliver(insert(TEXTS, 1, "A b"));
        assertThat(ids(server, "'term': {'v.raw': 'A b'}")).containsExactly("1");
        assertThatThrownBy(() -> open(server, "'mappings': {'v.type': 'keyword'}", TEXTS))
                .hasMessageContainingAll("v.type is text in the index, and keyword", "rhumb rebuild");
    }

    @Test
    void aNewSubFieldReachesTheOldDocumentsThoughItsFirstResumeIsCutShort() throws IOException {
        String edited = "'mappings': {'v.fields.raw.type': 'keyword'}";
        planned(search.url(), "").prepare().deliver(insert(TEXTS, 1, "A b"));
        long version = search.get(index + "/_doc/1").get("_version").asLong();

        try (SearchProxy front = SearchProxy.before(search)) {
            front.onBulk(bulk -> new SearchProxy.Response(401, ""));
            assertThatThrownBy(() -> resume(front.url(), edited)).hasMessageContaining("401");
        }
        assertThat(ids(search, "'term': {'v.raw': 'A b'}")).isEmpty();
        resume(search.url(), edited);

        assertThat(ids(search, "'term': {'v.raw': 'A b'}")).containsExactly("1");
        assertThat(search.get(index + "/_doc/1").get("_version").asLong()).isEqualTo(version);
    }

    @Test
    void aColumnThatWasDroppedIsNotSentForLaterRowsAlone() {
        search.put(index, json("{'mappings': {'dynamic': false, 'properties': {'id': {'type': 'long'}}}}"));
        search.put(index + "/_doc/1", Map.of("id", 1));
        assertThatThrownBy(() -> resume(search.url(), ""))
                .as("with a state that has no note")
                .hasMessageContainingAll("the documents lack column \"v\"", "permissive", "--from-scratch");

        resume(search.url(), "'schema-validation-mode': 'permissive'");
        assertThatThrownBy(() -> resume(search.url(), "'schema-validation-mode': 'every-column'"))
                .hasMessageContaining("the documents lack column \"v\"");

        planned(search.url(), "").prepare().close();
        resume(search.url(), "");
    }

    @Test
    void theSampleNoteTellsWhichSettingsAndMappingsWereTakenOut() throws IOException {
        open(search, "'index_settings': {'refresh_interval': '7s'}, 'mappings': {'v.fielddata': true}", TEXTS)
                .close();
        try (InputStream sample = getClass().getResourceAsStream("layout-v1.json")) {
            new StepFolder(folder)
                    .write("layout of db.t in " + setting("uuid"), new String(sample.readAllBytes(), UTF_8));
        }

        resume(search.url(), "");

        assertThat(setting("refresh_interval")).isEmpty();
        assertThat(search.mapping(index).get("v").has("fielddata")).isFalse();
    }

    @Test
    void withNoModeAnIndexThatMapsNothingNewIsSimplySentTheColumn() {
        search.put(index, json("{'mappings': {'dynamic': false, 'properties': {'id': {'type': 'long'}}}}"));
        open(search, "", TEXTS).deliver(insert(TEXTS, 1, "a"));

        assertThat(search.document(index, "1")).hasValue(json("{'id': 1, 'v': 'a'}"));
        assertThat(search.mapping(index).fieldNames()).toIterable().containsExactly("id");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Qty.", "No.", ".x", "a..b", "Qty.max", "Qty.a.b"})
    void aNameThatTheIndexWouldReadAsAnotherIsRefusedWithARename(String name) {
        CatalogTable table = table("t", ID, Column.of("Qty", BasicType.INT), Column.of(name, BasicType.INT));
        assertThatThrownBy(() -> open(search, "", table))
                .hasMessageContainingAll("column \"" + name + "\"", "SELECT * EXCEPT (`" + name + "`)");
        assertThat(search.exists(index)).isFalse();
    }

    @Test
    void soIsOneThatLeadsIntoAnotherTablesColumn() {
        CatalogTable plain = table("a", ID, Column.of("price", BasicType.INT));
        CatalogTable dotted = table("b", ID, Column.of("price.max", BasicType.INT));
        assertThatThrownBy(() -> DirectSink.open(search.url(), index, "'disjoint_keys': true", plain, dotted))
                .hasMessageContainingAll("column \"price.max\"", "a column of db.a", "AS `price_max`");
    }

    @Test
    void anIndexMayStartBehindAnAlias() {
        DirectSink.open(search.url(), index, "'create_alias': true", TEXTS).deliver(insert(TEXTS, 1, "a"));
        assertThat(search.get("/_alias/" + index).fieldNames())
                .toIterable()
                .singleElement()
                .asString()
                .matches(index + "-\\d{8}-\\d{6}-first");
        assertThat(search.documents(index)).containsOnlyKeys("1");

        try (DirectSink again = DirectSink.open(search.url(), index, "'create_alias': true", TEXTS)) {
            again.target().checkCreatable();
            again.target().drop();
        }
        assertThat(search.get("/" + index + "-*")).isEmpty();
    }

    @Test
    void aBulkThatAmazonThrottlesWithStatus403IsSentAgain() throws IOException {
        try (SearchProxy front = SearchProxy.before(search)) {
            AtomicInteger attempts = new AtomicInteger();
            front.onBulk(bulk -> attempts.incrementAndGet() < 3
                    ? new SearchProxy.Response(403, "403 Request throttled due to too many requests /_bulk")
                    : front.forward(bulk));
            DirectSink.open(front.url(), index, "", TEXTS).deliver(insert(TEXTS, 1, "a"));
        }
        assertThat(search.count(index)).isEqualTo(1);
    }

    @Test
    void aServerThatHasNotYetRecoveredItsStateIsAnOutageAndNotALostIndex() throws IOException {
        try (SearchProxy front = SearchProxy.before(search)) {
            DirectSink sink = planned(front.url(), "").prepare();
            AtomicInteger asked = new AtomicInteger();
            front.onEach(request -> {
                if (asked.incrementAndGet() > 2) {
                    return front.forward(request);
                }
                return request.path().contains("_count")
                        ? new SearchProxy.Response(
                                503,
                                "{\"error\": {\"type\": \"cluster_block_exception\", \"reason\": \"state not recovered / initialized\"}}")
                        : new SearchProxy.Response(404, "{\"error\": {\"type\": \"index_not_found_exception\"}}");
            });
            sink.deliver(insert(TEXTS, 1, "a"));
        }
        assertThat(search.count(index)).isEqualTo(1);
    }

    private DirectSink open(SearchClient server, String options, CatalogTable table) {
        return DirectSink.open(server.url(), index, options, table);
    }

    /** The sink of a job whose state lasts through the test. */
    private DirectSink planned(String url, String options) {
        return DirectSink.plan(url, index, options, Changes.CHANGELOG, TEXTS).of(folder);
    }

    private void resume(String url, String options) {
        try (DirectSink sink = planned(url, options)) {
            sink.target().checkSchemaToResume();
            sink.target().claim(true);
        }
    }

    private Set<String> ids(SearchClient server, String query) {
        return server.ids(index, json("{" + query + "}"));
    }

    private String setting(String name) {
        return search.get(index).at("/" + index + "/settings/index/" + name).asText();
    }
}
