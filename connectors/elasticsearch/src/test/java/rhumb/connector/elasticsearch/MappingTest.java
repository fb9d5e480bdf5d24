package rhumb.connector.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static rhumb.connector.elasticsearch.DirectSink.insert;
import static rhumb.connector.elasticsearch.DirectSink.json;
import static rhumb.connector.elasticsearch.DirectSink.table;
import static rhumb.connector.elasticsearch.DirectSink.tableOf;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import rhumb.connector.elasticsearch.client.ClientOptions;
import rhumb.core.event.SchemaChange;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.Shape;
import rhumb.core.geometry.WkbWriter;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.core.type.ArrayType;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.core.type.DecimalType;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.core.type.MapType;
import rhumb.core.type.RowType;
import rhumb.spi.Catalog;
import rhumb.spi.Changes;
import rhumb.spi.error.Location;
import rhumb.spi.option.Options;
import rhumb.spi.option.Setting;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

/** New mappings, existing ones, and schemas that change. */
@Tag("server")
class MappingTest {
    private static final Column ID = Column.of("id", BasicType.INT);
    private static final String STRICT = "'schema-validation-mode': 'strict'";

    private SearchClient search = TestServers.openSearch();

    /** A value, its nearest neighbour, and the term that must tell them apart in the named field. */
    private record Extreme(DataType type, Object value, Object neighbour, String subField, String term) {}

    private String indexWith(String mappings) {
        String index = search.newIndexName();
        search.put("/" + index, json("{'mappings': {" + mappings + "}}"));
        return index;
    }

    private String indexWithField(String field) {
        return indexWith("'properties': {'id': {'type': 'integer'}, 'v': {" + field + "}}");
    }

    private DirectSink open(String index, String options, CatalogTable table) {
        return DirectSink.open(search.url(), index, options, table);
    }

    private static Extreme decimal(int precision, int scale, String value, String subField) {
        BigDecimal number = new BigDecimal(value);
        return new Extreme(new DecimalType(precision, scale), number, number.subtract(number.ulp()), subField, value);
    }

    @ParameterizedTest
    @MethodSource("rhumb.testing.TestServers#searchServers")
    void aNewIndexTellsEachExtremeValueFromItsNeighbour(SearchClient server) {
        LocalDateTime last = LocalDateTime.parse("9999-12-31T23:59:59.999999");
        Instant first = Instant.parse("1000-01-01T00:00:00.000001Z");
        Duration longest = Duration.parse("-PT838H59M58.999999S");
        List<Extreme> extremes = List.of(
                new Extreme(BasicType.BIGINT, Long.MAX_VALUE, Long.MAX_VALUE - 1, "", "9223372036854775807"),
                new Extreme(BasicType.FLOAT, Float.MAX_VALUE, Math.nextDown(Float.MAX_VALUE), "", "3.4028235E38"),
                new Extreme(BasicType.DOUBLE, 0.1, Math.nextUp(0.1), "", "0.1"),
                decimal(20, 0, "18446744073709551615", ""),
                decimal(15, 2, "9999999999999.99", ""),
                decimal(65, 30, "9".repeat(35) + "." + "9".repeat(30), ".keyword"),
                new Extreme(BasicType.DATE, LocalDate.of(1000, 1, 1), LocalDate.of(1000, 1, 2), "", "1000-01-01"),
                new Extreme(BasicType.TIMESTAMP, last, last.minusNanos(1000), ".keyword", last.toString()),
                new Extreme(BasicType.TIMESTAMP_TZ, first, first.plusNanos(1000), ".keyword", first.toString()),
                new Extreme(BasicType.TIME, longest, longest.plusNanos(1000), "", "-838:59:58.999999"),
                new Extreme(BasicType.BOOLEAN, true, false, "", "true"),
                new Extreme(BasicType.STRING, "A b", "😀".repeat(50_000), ".keyword", "A b"),
                new Extreme(new ArrayType(BasicType.TINYINT), List.of((byte) 1, (byte) 2), List.of(), "", "2"),
                new Extreme(
                        new RowType(List.of(new RowType.Field("a", BasicType.INT))),
                        List.of(1),
                        List.of(2),
                        ".a",
                        "1"));
        List<Column> columns = new ArrayList<>(List.of(
                ID,
                Column.of("a.bytes", BasicType.BYTES),
                Column.of("map", new MapType(BasicType.STRING, BasicType.INT))));
        List<Object> values = new ArrayList<>(List.of(1, new byte[] {-1}, Map.of("", 1)));
        List<Object> neighbours = new ArrayList<>(List.of(2, new byte[0], Map.of()));
        for (Extreme extreme : extremes) {
            columns.add(Column.of("c" + extremes.indexOf(extreme), extreme.type()));
            values.add(extreme.value());
            neighbours.add(extreme.neighbour());
        }
        CatalogTable table = table("t", columns.toArray(Column[]::new));
        String index = server.newIndexName();
        DirectSink.open(server.url(), index, "", table).close();
        DirectSink.open(server.url(), index, STRICT, table)
                .deliver(insert(table, values.toArray()), insert(table, neighbours.toArray()));
        for (Extreme extreme : extremes) {
            String field = "c" + extremes.indexOf(extreme) + extreme.subField();
            assertThat(server.ids(index, Map.of("term", Map.of(field, extreme.term()))))
                    .as("%s", extreme.type())
                    .containsExactly("1");
        }
        assertThat(server.ids(index, json("{'range': {'c7': {'gt': '9999-12-31T23:59:58'}}}")))
                .hasSize(2);
        assertThat(server.ids(index, json("{'range': {'c3.number': {'gt': 2}}}")))
                .hasSize(2);
    }

    @ParameterizedTest
    @MethodSource("rhumb.testing.TestServers#searchServers")
    void theJobsOwnSettingsAndMappingsAreLaidOverTheMadeOnes(SearchClient server) {
        CatalogTable table = table(
                "t",
                ID,
                Column.of("name", BasicType.STRING),
                Column.of("code", BasicType.STRING),
                Column.of("tags", BasicType.STRING));
        String index = server.newIndexName();
        assertThatThrownBy(
                        () -> DirectSink.open(server.url(), index, "'mappings': {'name': {'analyzer': 'nil'}}", table))
                .hasMessageContainingAll("cannot create index", "nil", "Check index_settings");
        assertThatThrownBy(() -> DirectSink.open(server.url(), index, "'embed_json': ['tag']", table))
                .hasMessageContaining("Did you mean \"tags\"?");
        DirectSink.open(server.url(), index, """
                        'index_settings': {'number_of_shards': 2}, 'embed_json': ['tags'],
                        'mappings': {'name.analyzer': 'whitespace', 'code': {'type': 'keyword'}}""", table)
                .deliver(insert(table, 1, "A b", "c", "{\"wifi\": true, \"n\": 1.0}"));
        assertThat(server.get("/" + index).findValue("number_of_shards").asInt())
                .isEqualTo(2);
        assertThat(server.mapping(index).get("code")).isEqualTo(json("{'type': 'keyword'}"));
        for (String term : List.of("'name': 'A'", "'name.keyword': 'A b'", "'tags.wifi': true")) {
            assertThat(server.ids(index, json("{'term': {" + term + "}}"))).containsExactly("1");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'properties': {'v': {'type': 'integer'}, 'id': {'type': 'integer'}}                        | 3 | {'id':1,'v':5}
            'properties': {'id': {'type': 'integer'}, 'v': {'type': 'integer'}, 'w': {'type': 'ip'}} | 2 | {'id':1,'v':5}
            'properties': {'id': {'type': 'integer'}, 'v': {'type': 'long'}}                           | 2 | {'id':1,'v':5}
            'properties': {'id': {'type': 'integer'}, 'v': {'type': 'byte'}}                           | 1 | {'id':1,'v':5}
            'properties': {'id': {'type': 'integer'}}                                                  | 1 | {'id':1,'v':5}
            'dynamic': false, 'properties': {'id': {'type': 'integer'}}                                | 1 | {'id':1}
            'dynamic': 'strict', 'properties': {'id': {'type': 'integer'}, 'V': {'type': 'integer'}} | 1 | {'id':1}
            'properties': {'id': {'type': 'integer'}, 'v': {'type': 'boolean'}}                        | 0 |
            """)
    void theModeDecidesWhichExistingIndexIsTaken(String mappings, int modesThatPass, String document) {
        String index = indexWith(mappings);
        CatalogTable table = tableOf(BasicType.INT);
        for (String mode : List.of("strict", "target-superset", "permissive").subList(0, 3 - modesThatPass)) {
            assertThatThrownBy(() -> open(index, "'schema-validation-mode': '" + mode + "'", table))
                    .hasMessageContainingAll("cannot write db.t to index \"" + index, mode, "<- ");
        }
        for (String mode : List.of("strict", "target-superset", "permissive").subList(3 - modesThatPass, 3)) {
            open(index, "'schema-validation-mode': '" + mode + "'", table).deliver(insert(table, 1, 5));
            assertThat(search.document(index, "1")).hasValue(json(document));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            yyyy-MM-dd HH:mm:ss                | 2024-02-03T14:05:06     | "2024-02-03 14:05:06"
            yyyy-MM-dd HH:mm:ss                | 2024-02-03T14:05:06.5   |
            'yyyy-MM-dd||yyyy/MM/dd HH:mm:ss.SSS' | 2024-02-03T14:05:06.5 | "2024/02/03 14:05:06.500"
            epoch_millis                       | 2024-02-03T14:05:06.5   | 1706969106500
            strict_date                        | 2024-02-03T00:00:00     | "2024-02-03"
            strict_date                        | 2024-02-03T00:00:01     |
            """)
    void aDateIsWrittenInTheFieldsOwnFormatAndNeverCutShort(String format, LocalDateTime value, String written) {
        for (SearchClient server : TestServers.searchServers()) {
            search = server;
            assertDateIsWritten(format, value, written);
        }
    }

    private void assertDateIsWritten(String format, LocalDateTime value, String written) {
        String index = indexWithField("'type': 'date', 'format': '" + format + "'");
        CatalogTable table = tableOf(BasicType.TIMESTAMP);
        DirectSink sink = open(index, "", table);
        if (written == null) {
            assertThatThrownBy(() -> sink.deliver(insert(table, 1, value)))
                    .hasMessageContainingAll("key id=1", "column \"v\"", "does not fit the field's format");
            return;
        }
        sink.deliver(insert(table, 1, value));
        assertThat(search.source(index, "1")).hasValue("{\"id\":1,\"v\":" + written + "}");
        long millis = value.toInstant(ZoneOffset.UTC).toEpochMilli();
        assertThat(search.ids(
                        index,
                        json("{'range': {'v': {'gte': %s, 'lte': %s, 'format': 'epoch_millis'}}}"
                                .formatted(millis, millis))))
                .containsExactly("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"week_date", "yy-MM-dd", "yyyy-MM-dd hh:mm"})
    void aDateFormatThatCannotBeWrittenIsRefusedBeforeReading(String format) {
        String index = indexWithField("'type': 'date', 'format': '" + format + "'");
        assertThatThrownBy(() -> open(index, "", tableOf(BasicType.DATE)))
                .hasMessageContainingAll("date (" + format + ")", "cannot convert");
    }

    @Test
    void aRowOfAnotherSchemaGetsItsFieldsFirstWithOrWithoutASchemaChange() {
        String index = indexWith("'dynamic': 'strict', 'properties': {'id': {'type': 'integer'}}");
        CatalogTable planned = table("t", ID);
        CatalogTable added = table("t", Column.of("id", BasicType.INT), Column.of("price", BasicType.DOUBLE));
        CatalogTable located = table(
                "t",
                ID,
                Column.of("at", new GeometryType(GeometryKind.POINT)),
                added.columns().get(1));
        open(index, STRICT, planned)
                .deliver(
                        insert(planned, 1),
                        new SchemaChange(planned, added, 1, Map.of()),
                        insert(added, 2, 0.5),
                        insert(located, 3, new Geometry(4326, WkbWriter.write(new Shape.Point(0, 0))), 1.5));
        assertThat(search.mapping(index))
                .isEqualTo(
                        json("{'id': {'type': 'integer'}, 'price': {'type': 'double'}, 'at': {'type': 'geo_point'}}"));
        assertThat(search.document(index, "3"))
                .hasValue(json("{'id': 3, 'at': {'lon': 0.0, 'lat': 0.0}, 'price': 1.5}"));
        open(index, STRICT, located).deliver(insert(planned, 4));
        assertThat(search.count(index)).isEqualTo(4);
        assertThatThrownBy(() -> open(index, STRICT, located).deliver(new SchemaChange(located, added, 3, Map.of())))
                .hasMessageContaining("not in the input");
    }

    @Test
    void aWidenedColumnFailsTheRowThatDoesNotFitOrAtOnceInAStricterMode() {
        String index = indexWithField("'type': 'integer', 'ignore_malformed': true");
        CatalogTable narrow = tableOf(BasicType.INT);
        CatalogTable wide = tableOf(new DecimalType(20, 2));
        assertThatThrownBy(() -> open(index, "'schema-validation-mode': 'target-superset'", narrow)
                        .deliver(new SchemaChange(narrow, wide, 1, Map.of())))
                .hasMessageContaining("not every value fits");
        for (String value : List.of("1.50", "2147483648.00")) {
            assertThatThrownBy(() -> open(index, "", narrow)
                            .deliver(
                                    insert(wide, 1, new BigDecimal("-2147483648.00")),
                                    insert(wide, 2, new BigDecimal(value))))
                    .hasMessageContainingAll("key id=2", "column \"v\": " + value + " does not fit");
        }
        assertThat(search.documents(index)).isEqualTo(Map.of("1", json("{'id': 1, 'v': -2147483648}")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        'type': 'unsigned_long'                       | 20 | 0 | 18446744073709551615 | true
        'type': 'unsigned_long'                       | 21 | 0 | 18446744073709551615 | false
        'type': 'scaled_float', 'scaling_factor': 100 |  9 | 2 | 1234567.89           | true
        'type': 'scaled_float', 'scaling_factor': 10  |  9 | 2 | 1234567.89           | false
        'type': 'half_float'                          |  3 | 1 | 12.5                 | true
        'type': 'half_float'                          |  4 | 1 | 123.5                | false
        """)
    void theIndexsOwnKindsOfNumberHoldTheColumnsThatTheyHaveDigitsFor(
            String field, int precision, int scale, BigDecimal value, boolean holds) {
        String index = indexWithField(field);
        CatalogTable table = tableOf(new DecimalType(precision, scale));

        Throwable refusal = catchThrowable(() -> open(index, "'schema-validation-mode': 'target-superset'", table)
                .close());
        open(index, "", table).deliver(insert(table, 1, value));

        assertThat(refusal == null).as("taken as a superset: %s", refusal).isEqualTo(holds);
        assertThat(search.source(index, "1")).hasValue("{\"id\":1,\"v\":" + value + "}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-1", "18446744073709551616"})
    void aNumberOutsideAnUnsignedFieldFailsItsRow(BigDecimal value) {
        CatalogTable table = tableOf(new DecimalType(21, 0));

        assertThatThrownBy(() -> open(indexWithField("'type': 'unsigned_long'"), "", table)
                        .deliver(insert(table, 1, value)))
                .hasMessageContaining(value + " does not fit the field's type, unsigned_long");
    }

    @Test
    void strictResumesPastAColumnThatWasAddedWhileTheJobWasDown() {
        String index = indexWith("'dynamic': 'strict', 'properties': {'id': {'type': 'integer'}}");
        CatalogTable before = table("t", ID);
        CatalogTable after = tableOf(BasicType.INT);
        DirectSink sink = DirectSink.plan(search.url(), index, STRICT, Changes.ALL, after);

        assertThatThrownBy(sink.target()::checkSchema).hasMessageContaining("strict");
        sink.target().checkSchemaToResume();
        sink.deliver(insert(before, 1), new SchemaChange(before, after, 1, Map.of()), insert(after, 2, 7));

        assertThat(search.ids(index, json("{'term': {'v': 7}}"))).containsExactly("2");
        assertThat(search.count(index)).isEqualTo(2);
    }

    @Test
    void anIndexMadeHereLeavesRoomForAnIntegerToWiden() {
        String index = search.newIndexName();
        CatalogTable wide = tableOf(BasicType.BIGINT);
        open(index, STRICT, tableOf(BasicType.TINYINT)).deliver(insert(wide, 1, Long.MIN_VALUE));
        assertThat(search.ids(index, Map.of("term", Map.of("v", Long.MIN_VALUE))))
                .containsExactly("1");
    }

    @Test
    void embeddedJsonMayBeAListInEveryMode() {
        String index = search.newIndexName();
        CatalogTable table = tableOf(BasicType.STRING);
        for (int run = 0; run < 2; run++) {
            open(index, STRICT + ", 'embed_json': 'v'", table).deliver(insert(table, run, "[\"a\", \"b\"]"));
        }
        assertThat(search.ids(index, json("{'term': {'v': 'b'}}"))).hasSize(2);
    }

    @ParameterizedTest
    @MethodSource("rhumb.testing.TestServers#searchServers")
    void aMappingMayUseAnAnalyzerFromTheClustersTemplate(SearchClient server) {
        search = server;
        String index = search.newIndexName();
        search.put(
                "/_index_template/" + index,
                json("{'index_patterns': ['" + index
                        + "'], 'template': {'settings': {'analysis.analyzer.own.type': 'standard'}}}"));
        open(index, "'mappings': {'v.analyzer': 'own'}", tableOf(BasicType.STRING))
                .close();
        search.delete("/_index_template/" + index);
        assertThat(search.mapping(index).at("/v/analyzer").asText()).isEqualTo("own");
    }

    @Test
    void theCatalogReadsAnIndexAsATable() {
        String index = indexWithField("'type': 'geo_point'");
        Location place = new Location("job.conf", 1);
        Setting hosts = new Setting.Scalar(search.url(), Setting.Scalar.Form.STRING, Set.of(), place);
        Setting.Block block = new Setting.Block(List.of(new Setting.Entry("hosts", hosts)), place);
        try (Catalog catalog =
                new ElasticsearchCatalogFactory().createCatalog(Options.of("OpenSearch", block, ClientOptions.ALL))) {
            assertThat(catalog.listTables()).contains(TableId.of(index));
            assertThat(catalog.findTable(TableId.of(index)).orElseThrow().columns())
                    .containsExactly(ID, Column.of("v", new GeometryType(GeometryKind.POINT)));
            assertThat(catalog.findTable(TableId.of(index + "-none"))).isEmpty();
        }
    }

    @Test
    void aColumnWithTheNameOfAMetadataFieldIsRefused() {
        assertThatThrownBy(() -> open("unused", "", table("t", Column.of("_id", BasicType.INT))))
                .hasMessageContainingAll("column \"_id\"", "Rename it");
    }
}
