package rhumb.engine.lookup;

import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import rhumb.core.event.Event;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.Key;
import rhumb.core.table.TableId;
import rhumb.spi.InputTable;
import rhumb.spi.option.Options;

/** A checked lookup: what it compares, what it keeps of the dimension, and what it emits. */
public record Join(
        String uid, Options options, Side facts, Side dimension, List<Fields.Field> fields, CatalogTable result)
        implements Serializable {
    /** The version of the key encoding, the packed rows and the state that holds them. */
    static final int FORMAT = 1;

    /** Checks the options against the tables of the two inputs. */
    public static Join of(
            String uid,
            String resultName,
            Options options,
            List<InputTable> factInput,
            List<InputTable> dimensionInput) {

        JoinChecks checks = new JoinChecks(uid, options);
        CatalogTable factTable = checks.facts(factInput);
        CatalogTable dimensionTable = checks.dimension(dimensionInput);
        List<Column> dimensionKey = checks.dimensionKey(dimensionTable);
        List<Column> factKey = checks.factKey(factTable, dimensionKey);
        List<Fields.Field> fields = new Fields(options, factTable, dimensionTable).read();
        Side facts = Side.of(Side.FACT, factTable, factKey, chosen(fields, field -> !field.fromDimension()));
        Side dimension =
                Side.of(Side.DIMENSION, dimensionTable, dimensionKey, chosen(fields, Fields.Field::fromDimension));
        CatalogTable result = new CatalogTable(
                "dynamic_lookup",
                TableId.of(resultName),
                fields.stream().map(Fields.Field::column).toList(),
                keptKey(fields, factTable.primaryKeyColumns()),
                null);
        return new Join(uid, options, facts, dimension, fields, result);
    }

    /** In the order of their names, so that the state outlives a reordering of the fields. */
    private static List<Column> chosen(List<Fields.Field> fields, Predicate<Fields.Field> ofSide) {
        return fields.stream()
                .filter(ofSide)
                .map(Fields.Field::source)
                .distinct()
                .sorted(Comparator.comparing(Column::name))
                .toList();
    }

    /** A fact gives at most one row, so its primary key is the result's where all of it is kept. */
    private static List<Key> keptKey(List<Fields.Field> fields, List<String> factKey) {
        List<String> kept = factKey.stream()
                .flatMap(name -> fields.stream()
                        .filter(field ->
                                !field.fromDimension() && field.source().name().equals(name))
                        .limit(1))
                .map(Fields.Field::name)
                .toList();
        return kept.isEmpty() || kept.size() < factKey.size() ? List.of() : List.of(Key.primary(kept));
    }

    public LookupOptions.JoinType type() {
        return options.get(LookupOptions.TYPE);
    }

    /** {@code fact.store_id = dimension.id}. */
    public String condition() {
        return IntStream.range(0, facts.key().size())
                .mapToObj(part -> "fact." + facts.keyNames().get(part) + " = dimension."
                        + dimension.keyNames().get(part))
                .collect(Collectors.joining(" and "));
    }

    /** What the stored rows are. State with another layout cannot be read, or lacks a column. */
    public String stateLayout() {
        return "format " + FORMAT + ", key "
                + dimension.key().stream()
                        .map(column ->
                                column.name() + " " + KeyEncoding.kindOf(column).orElseThrow())
                        .toList()
                + ", columns "
                + dimension.chosen().columns().stream()
                        .map(column -> column.name() + " " + Side.storedType(column))
                        .toList();
    }

    /**
     * Adds the two-input operator to the graph, behind an exchange by key for each input.
     *
     * @param lookups how many the job has, since they share the heap
     */
    public SingleOutputStreamOperator<Event> connect(
            DataStream<Event> factStream, DataStream<Event> dimensionStream, TypeInformation<Event> type, int lookups) {
        return packed(factStream, facts)
                .connect(packed(dimensionStream, dimension))
                .keyBy(Packed::flinkKey, Packed::flinkKey, Types.STRING)
                .transform("Lookup", type, new LookupOperator(this, lookups));
    }

    private DataStream<byte[]> packed(DataStream<Event> stream, Side side) {
        int keyGroups = stream.getExecutionEnvironment().getMaxParallelism();
        return stream.flatMap(new Packer(uid, side, keyGroups), PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO)
                .name("Pack " + side.word())
                .uid("lookup " + uid + " " + side.word())
                .setParallelism(stream.getParallelism());
    }
}
