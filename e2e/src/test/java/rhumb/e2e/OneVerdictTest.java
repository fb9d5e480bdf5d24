package rhumb.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.connector.elasticsearch.ElasticsearchSinkFactory;
import rhumb.connector.file.sink.LocalFileSinkFactory;
import rhumb.connector.fluss.FlussSinkFactory;
import rhumb.connector.iceberg.IcebergSinkFactory;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.core.type.BasicType;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.Changes;
import rhumb.spi.TableSinkFactory;
import rhumb.sql.type.Conversions;
import rhumb.sql.type.ValueType;
import rhumb.testing.FlussDatabase;
import rhumb.testing.SearchClient;
import rhumb.testing.Tables;
import rhumb.testing.TestServers;
import rhumb.testing.sink.KeptLetters;
import rhumb.testing.sink.SinkDriver;
import rhumb.testing.sink.SinkJob;

/** The same rows go through SQL's casts, and into a Parquet folder, Fluss, Iceberg and an index that have narrower columns. */
class OneVerdictTest {
    private record Case(String from, String to, String value, boolean fits) {}

    private static final List<Case> CASES = List.of(
            new Case("BIGINT", "INT", "-2147483648", true),
            new Case("BIGINT", "INT", "2147483648", false),
            new Case("BOOLEAN", "INT", "true", true),
            new Case("DECIMAL(5,2)", "INT", "7.00", true),
            new Case("DECIMAL(5,2)", "INT", "7.50", false),
            new Case("DECIMAL(20,0)", "BIGINT", "9223372036854775808", false),
            new Case("DOUBLE", "BIGINT", "4611686018427387904", true),
            new Case("DOUBLE", "BIGINT", "2.5", false),
            new Case("DOUBLE", "INT", "NaN", false),
            new Case("INT", "STRING", "42", true),
            new Case("DATE", "TIMESTAMP", "2024-02-29", true),
            new Case("DECIMAL(5,2)", "DOUBLE", "0.10", true),
            new Case("BIGINT", "DOUBLE", "9007199254740992", true),
            new Case("BIGINT", "DOUBLE", "9007199254740993", false),
            new Case("DOUBLE", "DECIMAL(5,2)", "0.1", true),
            new Case("DOUBLE", "DECIMAL(5,2)", "0.125", false));

    private static final CatalogTable INPUT = table(Case::from);
    private static final CatalogTable TARGET = table(Case::to);

    @TempDir
    Path folder;

    @Test
    void aRowThatOneTakesAllTake() {
        Map<String, List<Case>> refused = new LinkedHashMap<>();
        refused.put(
                "SQL", CASES.stream().filter(OneVerdictTest::isRefusedByACast).toList());
        refused.put(
                "Parquet",
                refusedBy(
                        new LocalFileSinkFactory(),
                        Map.of(
                                "path",
                                folder.resolve("files"),
                                "file_format_type",
                                "parquet",
                                "data_save_mode",
                                "APPEND_DATA")));
        refused.put(
                "Fluss", refusedBy(new FlussSinkFactory(), FlussDatabase.fresh().options()));
        refused.put(
                "Iceberg",
                refusedBy(
                        new IcebergSinkFactory(), Map.of("iceberg.catalog.config.warehouse", folder.resolve("lake"))));
        List<Case> unfit = CASES.stream().filter(each -> !each.fits()).toList();
        refused.forEach((name, cases) -> assertThat(cases).as(name).isEqualTo(unfit));

        // A document keeps every digit of a number, so only a field of whole numbers can lose one.
        SearchClient search = TestServers.openSearch();
        // By itself, the sink would give an INT a field of type long.
        Map<String, Object> integers = new LinkedHashMap<>();
        TARGET.columns().stream()
                .filter(column -> column.type() == BasicType.INT)
                .forEach(column -> integers.put(column.name(), Map.of("type", "integer")));
        assertThat(refusedBy(
                        new ElasticsearchSinkFactory(),
                        Map.of(
                                "hosts",
                                search.url(),
                                "index",
                                search.newIndexName(),
                                "data_save_mode",
                                "APPEND_DATA",
                                "mappings",
                                integers)))
                .isEqualTo(
                        unfit.stream().filter(each -> each.to().endsWith("INT")).toList());
    }

    /** The target is made for the narrower columns, and then gets a row for each case. */
    private List<Case> refusedBy(TableSinkFactory factory, Map<String, ?> options) {
        KeptLetters kept = new KeptLetters();
        SinkJob job = SinkJob.of(factory, folder.resolve(factory.name()))
                .sending(Changes.INSERTS)
                .keeping(kept);
        try (SinkDriver sink = job.start(options, TARGET)) {
            sink.write(Row.insert(TARGET, 0, new Object[CASES.size()])).checkpoint();
        }
        try (SinkDriver sink = job.start(options, INPUT)) {
            CASES.forEach(each -> sink.write(row(each)));
            sink.checkpoint();
        }
        return CASES.stream()
                .filter(each ->
                        kept.letters().stream().anyMatch(letter -> letter.row().equals(row(each))))
                .toList();
    }

    private static boolean isRefusedByACast(Case each) {
        int i = CASES.indexOf(each);
        try {
            return Conversions.between(
                                    ValueType.of(INPUT.columns().get(i)),
                                    ValueType.of(TARGET.columns().get(i)))
                            .apply(row(each).get(i))
                    == null;
        } catch (RefusedValueException e) {
            return true;
        }
    }

    /** Null but for the case's own column. */
    private static Row row(Case each) {
        Object[] values = new Object[CASES.size()];
        values[CASES.indexOf(each)] = each.value();
        return Tables.row(INPUT, values);
    }

    private static CatalogTable table(Function<Case, String> type) {
        return Tables.table(
                "cases",
                IntStream.range(0, CASES.size())
                        .mapToObj(i -> "c" + i + " " + type.apply(CASES.get(i)))
                        .toArray(String[]::new));
    }
}
