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
public final class Join implements Serializable {
    /** The version of the key encoding, the packed rows and the state that holds them. */
    static final int FORMAT = 1;

    private static final long serialVersionUID = 1;

    private final String uid;
    private final Options options;
    private final Side facts;
    private final Side dimension;
    private final List<Fields.Field> fields;
    private final CatalogTable result;

    /** Checks the options against the tables of the two inputs. */
    public Join(
            String uid,
            String resultName,
            Options options,
            List<InputTable> factInput,
            List<InputTable> dimensionInput) {
        this.uid = uid;
        this.options = options;
        JoinChecks checks = new JoinChecks(uid, options);
        CatalogTable factTable = checks.facts(factInput);
        CatalogTable dimensionTable = checks.dimension(dimensionInput);
        List<Column> dimensionKey = checks.dimensionKey(dimensionTable);
        List<Column> factKey = checks.factKey(factTable, dimensionKey);
        fields = new Fields(options, factTable, dimensionTable).read();
        facts = Side.of(Side.FACT, factTable, factKey, chosen(field -> !field.fromDimension()));
        dimension = Side.of(Side.DIMENSION, dimensionTable, dimensionKey, chosen(Fields.Field::fromDimension));
        result = new CatalogTable(
                "dynamic_lookup",
                TableId.of(resultName),
                fields.stream().map(Fields.Field::column).toList(),
                keptKey(factTable.primaryKeyColumns()),
                null);
    }

    /** In the order of their names, so that the state outlives a reordering of the fields. */
    private List<Column> chosen(Predicate<Fields.Field> ofSide) {
        return fields.stream()
                .filter(ofSide)
                .map(Fields.Field::source)
                .distinct()
                .sorted(Comparator.comparing(Column::name))
                .toList();
    }

    /** A fact gives at most one row, so its primary key is the result's where all of it is kept. */
    private List<Key> keptKey(List<String> factKey) {
        List<String> kept = factKey.stream()
                .flatMap(name -> fields.stream()
                        .filter(field ->
                                !field.fromDimension() && field.source().name().equals(name))
                        .limit(1))
                .map(Fields.Field::name)
                .toList();
        return kept.isEmpty() || kept.size() < factKey.size() ? List.of() : List.of(Key.primary(kept));
    }

    public String uid() {
        return uid;
    }

    public CatalogTable result() {
        return result;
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
                        .map(column -> column.name() + " " + KeyKind.of(column).orElseThrow())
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

    Options options() {
        return options;
    }

    Side facts() {
        return facts;
    }

    Side dimension() {
        return dimension;
    }

    List<Fields.Field> fields() {
        return fields;
    }
}
