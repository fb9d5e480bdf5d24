package rhumb.connector.iceberg.schema;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.avro.AvroSchemaUtil;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;
import rhumb.connector.iceberg.value.EdgeProperties;
import rhumb.connector.iceberg.value.IcebergTypes;
import rhumb.connector.iceberg.write.FileWriter;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.type.ArrayType;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.core.type.MapType;
import rhumb.core.type.RowType;
import rhumb.spi.error.Spelling;

/** The table that is made for an input. */
public record NewTable(Schema schema, PartitionSpec spec, Map<String, String> properties) {
    /** The table property that bounds the history by count, which Iceberg's own cannot. */
    public static final String MOST_SNAPSHOTS = "rhumb.history.max-snapshots";

    private static final Pattern TRANSFORM = Pattern.compile(
            "(?i)(year|month|day|hour|bucket|truncate)s?\\s*\\((?:\\s*(\\d{1,9})\\s*,)?(.+?)(?:,\\s*(\\d{1,9})\\s*)?\\)");

    /**
     * For a sink's input, whose primary key becomes the identifier fields.
     *
     * @throws IllegalArgumentException or a {@link ValidationException} for a partition key that cannot be one
     */
    public static NewTable of(CatalogTable input, List<String> partitionKeys, Map<String, String> properties) {
        Schema schema = schemaOf(input, IcebergTypes::typeFor);
        PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
        partitionKeys.forEach(key -> partition(spec, schema, key));
        return new NewTable(schema, spec.build(), withDefaults(input, properties));
    }

    /** For a table declared in SQL, where a TIME must stay one, and so has to be a time of day. */
    public static NewTable declared(CatalogTable table) {
        Schema schema = schemaOf(
                table,
                (column, ids) ->
                        column.type() == BasicType.TIME ? Types.TimeType.get() : IcebergTypes.typeFor(column, ids));
        return new NewTable(schema, PartitionSpec.unpartitioned(), withDefaults(table, Map.of()));
    }

    /** Why no Iceberg table can take the input. */
    public static List<String> faults(CatalogTable input) {
        List<String> faults = new ArrayList<>(clashes(input.columnNames(), ""));
        for (Column column : input.columns()) {
            faults.addAll(clashes(column.type(), column.name() + "."));
            IcebergTypes.fault(column).ifPresent(faults::add);
            boolean fitForKey = switch (column.type().sqlType()) {
                case FLOAT, DOUBLE, ARRAY, MAP, ROW, GEOMETRY, GEOGRAPHY -> false;
                default -> true;
            };
            if (!fitForKey && input.primaryKeyColumns().contains(column.name())) {
                faults.add(
                        "column \"" + column.name() + "\" is " + column.sqlSpelling()
                                + ", which Iceberg does not take in a key. Cast it, or name other columns in iceberg.table.primary-keys.");
            }
        }
        return faults;
    }

    /** Iceberg gives Parquet the names that Avro allows, in which a space is {@code _x20}. */
    private static List<String> clashes(List<String> names, String parent) {
        List<String> faults = new ArrayList<>();
        Map<String, String> stored = new HashMap<>();
        for (String name : names) {
            String inFiles = name.isEmpty() ? name : AvroSchemaUtil.makeCompatibleName(name);
            String other = stored.put(inFiles, name);
            if (other != null && !other.equals(name)) {
                faults.add("columns \"" + parent + other + "\" and \"" + parent + name + "\" would both be " + inFiles
                        + " in Iceberg's files. Rename one in a Sql transform.");
            }
        }
        return faults;
    }

    private static List<String> clashes(DataType type, String parent) {
        if (type instanceof ArrayType array) {
            return clashes(array.element(), parent);
        } else if (type instanceof MapType map) {
            return Stream.of(map.key(), map.value())
                    .flatMap(part -> clashes(part, parent).stream())
                    .toList();
        }
        List<RowType.Field> fields = type instanceof RowType row ? row.fields() : List.of();
        List<String> faults = clashes(fields.stream().map(RowType.Field::name).toList(), parent);
        fields.forEach(field -> faults.addAll(clashes(field.type(), parent + field.name() + ".")));
        return faults;
    }

    /** Throws what creating the table, or writing to it, would throw. */
    public void tryOut() throws IOException {
        TableMetadata metadata = TableMetadata.newTableMetadata(schema, spec, "nowhere", properties);
        if (metadata.formatVersion() < 2 && !schema.identifierFieldIds().isEmpty()) {
            throw new IllegalArgumentException("format version 1 has no deletes, which upserts need");
        }
        FileWriter.tryOut(schema, metadata.properties());
    }

    private static Schema schemaOf(CatalogTable input, BiFunction<Column, TypeUtil.NextID, Type> types) {
        AtomicInteger lastId = new AtomicInteger(input.columns().size());
        List<NestedField> fields = new ArrayList<>();
        Set<Integer> key = new HashSet<>();
        for (Column column : input.columns()) {
            int id = fields.size() + 1;
            if (input.primaryKeyColumns().contains(column.name())) {
                key.add(id);
            }
            NestedField field = NestedField.optional(
                    id, column.name(), types.apply(column, lastId::incrementAndGet), commentOf(column));
            fields.add(column.nullable() && !key.contains(id) ? field : field.asRequired());
        }
        return new Schema(fields, key);
    }

    public static @Nullable String commentOf(Column column) {
        return "".equals(column.comment()) ? null : column.comment();
    }

    private static Map<String, String> withDefaults(CatalogTable input, Map<String, String> given) {
        Map<String, String> properties = new HashMap<>(given);
        properties.putAll(EdgeProperties.of(input));
        properties.putIfAbsent(TableProperties.FORMAT_VERSION, "3");
        // Each commit writes the whole metadata anew, and a stream commits every few seconds.
        properties.putIfAbsent(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true");
        properties.putIfAbsent(TableProperties.MANIFEST_MIN_MERGE_COUNT, "8");
        if (given.keySet().stream()
                .noneMatch(name -> name.startsWith("history.expire.") || name.equals(MOST_SNAPSHOTS))) {
            properties.put(
                    TableProperties.MAX_SNAPSHOT_AGE_MS, Long.toString(TableProperties.MAX_SNAPSHOT_AGE_MS_DEFAULT));
            properties.put(MOST_SNAPSHOTS, "500");
        }
        if (input.comment() != null && !input.comment().isEmpty()) {
            properties.putIfAbsent("comment", input.comment());
        }
        return properties;
    }

    private static void partition(PartitionSpec.Builder spec, Schema schema, String key) {
        Matcher call = TRANSFORM.matcher(key);
        boolean plain = schema.findField(key) != null || !call.matches();
        String column = plain ? key : call.group(3).strip();
        if (schema.findField(column) == null) {
            throw new IllegalArgumentException("the partition key \"" + column + "\" is not one of its columns."
                    + Spelling.didYouMean(
                            column,
                            schema.columns().stream().map(NestedField::name).toList()));
        } else if (plain) {
            spec.identity(column);
            return;
        }
        String transform = call.group(1).toLowerCase(Locale.ROOT);
        String size = call.group(2) != null ? call.group(2) : call.group(4);
        if ((size == null) == (transform.equals("bucket") || transform.equals("truncate"))) {
            throw new IllegalArgumentException(
                    "the partition key " + key + " is not like day(seen) or bucket(16, id).");
        }
        switch (transform) {
            case "year" -> spec.year(column);
            case "month" -> spec.month(column);
            case "day" -> spec.day(column);
            case "hour" -> spec.hour(column);
            case "bucket" -> spec.bucket(column, Integer.parseInt(size));
            default -> spec.truncate(column, Integer.parseInt(size));
        }
    }
}
