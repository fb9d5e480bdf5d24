package rhumb.connector.fluss.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.fluss.config.FlussConfigUtils;
import org.apache.fluss.metadata.Schema;
import org.apache.fluss.metadata.TableDescriptor;
import org.apache.fluss.types.DataType;
import org.apache.fluss.utils.PartitionUtils;
import rhumb.connector.fluss.client.FlussOptions;
import rhumb.connector.fluss.client.FlussProperties;
import rhumb.connector.fluss.value.SpatialProperties;
import rhumb.connector.fluss.value.TypeMapping;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.type.BasicType;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Spelling;
import rhumb.spi.option.Options;

/** Describes the table that an input gets where there is none, and refuses what Fluss would. */
public final class NewTable {
    private static final Set<String> RESERVED = Set.of(
            TableDescriptor.OFFSET_COLUMN_NAME,
            TableDescriptor.TIMESTAMP_COLUMN_NAME,
            TableDescriptor.BUCKET_COLUMN_NAME,
            TableDescriptor.CHANGE_TYPE_COLUMN,
            TableDescriptor.LOG_OFFSET_COLUMN,
            TableDescriptor.COMMIT_TIMESTAMP_COLUMN);

    private final PlannedTable plan;
    private final CatalogTable input;
    private final Options options;
    private final List<String> partitionKeys;
    private final List<String> bucketKeys;
    private final List<String> faults = new ArrayList<>();

    private NewTable(PlannedTable plan, Options step) {
        this.plan = plan;
        this.input = plan.input();
        this.options = step.forTable(input);
        this.partitionKeys = options.find(FlussOptions.PARTITION_KEYS).orElse(List.of());
        this.bucketKeys = options.find(FlussOptions.BUCKET_KEYS).orElse(List.of());
    }

    public static TableDescriptor describe(PlannedTable plan, Options step) {
        return new NewTable(plan, step).descriptor();
    }

    /** Why no Fluss table can have the column. */
    static Optional<String> fault(Column column) {
        return RESERVED.contains(column.name())
                ? Optional.of(
                        "column \"" + column.name() + "\" has a name that Fluss reserves. Rename it, or leave it out.")
                : SpatialProperties.fault(column);
    }

    private TableDescriptor descriptor() {
        input.columns().forEach(column -> fault(column).ifPresent(faults::add));
        Predicate<DataType> scalar = type -> type.getChildren().isEmpty();
        checkKey("the primary key", input.primaryKeyColumns(), scalar);
        checkKey(FlussOptions.BUCKET_KEYS.name(), bucketKeys, scalar);
        checkKey(
                FlussOptions.PARTITION_KEYS.name(),
                partitionKeys,
                type -> PartitionUtils.PARTITION_KEY_SUPPORTED_TYPES.contains(type.getTypeRoot()));
        partitionKeys.stream()
                .filter(name -> plan.upserts()
                        && input.column(name).isPresent()
                        && !input.primaryKeyColumns().contains(name))
                .forEach(name -> faults.add(FlussOptions.PARTITION_KEYS.name() + " names \"" + name
                        + "\", and Fluss finds a row's partition by its primary key " + input.primaryKeyColumns()
                        + ". Partition by columns of that key."));
        plan.refuse(faults);
        TableDescriptor.Builder table = TableDescriptor.builder()
                .comment(input.comment())
                .partitionedBy(partitionKeys)
                .distributedBy(options.find(FlussOptions.BUCKET_COUNT).orElse(null), bucketKeys);
        options.find(FlussOptions.TABLE_PROPERTIES).orElse(Map.of()).forEach((name, value) -> set(table, name, value));
        try {
            return table.schema(schema())
                    .customProperties(SpatialProperties.of(input.columns()))
                    .build();
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw new JobException("cannot create " + plan.target() + "\n  Fluss says: " + e.getMessage(), e);
        }
    }

    private Schema schema() {
        Schema.Builder schema = Schema.newBuilder();
        for (Column column : input.columns()) {
            // Fluss cannot lift a NOT NULL, so one would stop the job for good when the source drops or relaxes it.
            boolean nullable = column.nullable() || plan.followsSchema() || column.type() == BasicType.NULL;
            schema.column(column.name(), TypeMapping.typeFor(column).copy(nullable))
                    .withComment(column.comment());
        }
        if (plan.upserts()) {
            schema.primaryKey(input.primaryKeyColumns());
        }
        return schema.build();
    }

    private void checkKey(String key, List<String> names, Predicate<DataType> allowed) {
        for (String name : names) {
            Optional<Column> column = input.column(name);
            if (column.isEmpty()) {
                faults.add(key + " names \"" + name + "\", which is not one of its columns."
                        + Spelling.didYouMean(name, input.columnNames()));
            } else if (!allowed.test(TypeMapping.typeFor(column.get()))) {
                faults.add("column \"" + name + "\" is " + column.get().sqlSpelling()
                        + ", which Fluss does not take in " + key + ". Use another column.");
            }
        }
    }

    private void set(TableDescriptor.Builder table, String name, String value) {
        if (!FlussConfigUtils.isTableStorageConfig(name)) {
            table.customProperty(name, value);
        } else if (FlussProperties.check(options, FlussOptions.TABLE_PROPERTIES, name, value)) {
            table.property(name, value);
        } else {
            throw options.refusal(
                    FlussOptions.TABLE_PROPERTIES,
                    "Fluss has no table property \"" + name
                            + "\".\n  A custom property's name must not start with \"table.\".");
        }
    }
}
