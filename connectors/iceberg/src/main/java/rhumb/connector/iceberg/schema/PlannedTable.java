package rhumb.connector.iceberg.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import rhumb.connector.iceberg.catalog.IcebergCatalog;
import rhumb.connector.iceberg.catalog.TableName;
import rhumb.connector.iceberg.value.WkbColumns;
import rhumb.connector.iceberg.write.Author;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.Key;
import rhumb.spi.Changes;
import rhumb.spi.InputTable;
import rhumb.spi.error.Spelling;
import rhumb.spi.option.Options;
import rhumb.spi.schema.SchemaValidationMode;
import rhumb.spi.tables.PlannedWrite;

/**
 * Where one input table goes, and by which rules.
 *
 * @param givenKey the key that the job names in place of the input's own
 */
public record PlannedTable(
        CatalogTable input,
        TableName name,
        Writing writing,
        List<String> givenKey,
        Evolution evolution,
        SchemaValidationMode mode,
        Map<String, String> properties,
        SpatialEncoding encoding,
        boolean upkeep,
        Author author)
        implements PlannedWrite {
    public enum Writing {
        UPSERT,
        /** For want of a key. */
        APPEND,
        APPEND_BY_CHOICE
    }

    public enum Evolution {
        NEVER,
        WITH_SOURCE,
        ALWAYS
    }

    public enum SpatialEncoding {
        NATIVE,
        WKB
    }

    public PlannedTable {
        properties = Map.copyOf(properties);
    }

    public static TableName nameFor(CatalogTable table, Options step) {
        Options options = step.forTable(table);
        return TableName.of(
                options.find(SinkOptions.NAMESPACE).orElse(table.name().database()),
                options.find(SinkOptions.TABLE).orElse(table.name().table()));
    }

    /** Refuses an input that no Iceberg table could take. */
    public static PlannedTable of(InputTable input, TableName name, Options step, Author author) {
        CatalogTable table = input.table();
        Options options = step.forTable(table);
        List<String> givenKey = options.find(SinkOptions.PRIMARY_KEYS).orElse(List.of()).stream()
                .filter(column -> !column.isBlank())
                .distinct()
                .toList();
        boolean hasKey = !givenKey.isEmpty() || table.primaryKey().isPresent();
        Writing writing = options.find(SinkOptions.UPSERT)
                .map(upsert -> upsert ? Writing.UPSERT : Writing.APPEND_BY_CHOICE)
                .orElse(hasKey ? Writing.UPSERT : Writing.APPEND);
        boolean announces = input.changes().controls().contains(Changes.Control.SCHEMA_CHANGE);
        PlannedTable plan = new PlannedTable(
                table,
                name,
                writing,
                givenKey,
                options.find(SinkOptions.EVOLUTION)
                        .map(enabled -> enabled ? Evolution.ALWAYS : Evolution.NEVER)
                        .orElse(announces ? Evolution.WITH_SOURCE : Evolution.NEVER),
                options.get(SchemaValidationMode.OPTION),
                options.find(SinkOptions.WRITE_PROPERTIES).orElse(Map.of()),
                options.get(SinkOptions.SPATIAL_ENCODING),
                options.get(SinkOptions.UPKEEP),
                author);
        plan.refuse(plan.faults(input.changes(), hasKey));
        input.lackInOldRows(SinkOptions.PRIMARY_KEYS.name(), givenKey)
                .ifPresent(lack -> plan.refuse(List.of(lack, "Remove the option.")));
        return plan;
    }

    @Override
    public String target() {
        return name.describe();
    }

    @Override
    public List<String> key() {
        return keyed(input).primaryKeyColumns();
    }

    @Override
    public boolean upserts() {
        return writing == Writing.UPSERT;
    }

    /** Whether other inputs go to the same table. */
    public boolean shared() {
        return author.shares();
    }

    /** The table as it is now, if it is still the one that the job has been filling. */
    public Table load(IcebergCatalog catalog) {
        Table table = catalog.load(name);
        author.folder()
                .identityOf(name.describe())
                .ifPresent(filled -> name.requireSame(UUID.fromString(filled), table));
        return table;
    }

    public CatalogTable planned() {
        return keyed(input);
    }

    /** The input with the columns that are stored, and the primary key by which its rows replace each other, or with none. */
    public CatalogTable keyed(CatalogTable input) {
        List<String> key = !upserts() ? List.of() : givenKey.isEmpty() ? input.primaryKeyColumns() : givenKey;
        refuse(key.stream()
                .filter(column -> input.column(column).isEmpty())
                .map(column -> "iceberg.table.primary-keys names \"" + column + "\", which is not one of its columns."
                        + Spelling.didYouMean(column, input.columnNames()))
                .toList());
        List<Key> keys = key.isEmpty() ? List.of() : List.of(Key.primary(key));
        List<Column> columns = input.columns();
        if (encoding == SpatialEncoding.WKB) {
            columns = WkbColumns.encode(columns);
            refuse(WkbColumns.clashes(columns));
        }
        return new CatalogTable(input.catalog(), input.id(), columns, keys, input.comment());
    }

    private List<String> faults(Changes changes, boolean hasKey) {
        List<String> faults = new ArrayList<>(NewTable.faults(planned()));
        boolean changelog = changes.hasUpdatesOrDeletes();
        if (!hasKey && (changelog || upserts())) {
            faults.add("It has no primary key, which " + (changelog ? "its updates and deletes" : "upserts")
                    + " need. Name one in iceberg.table.primary-keys.");
        } else if (changelog && !upserts()) {
            faults.add("Its stream may carry updates and deletes, and iceberg.table.upsert-mode-enabled is false."
                    + " Remove that option.");
        }
        if (shared() && changes.controls().contains(Changes.Control.TRUNCATION)) {
            faults.add("Its stream may carry a truncation, which would also remove the rows of the other tables that"
                    + " go there. Give each its own table, or let the source fail on a truncation.");
        }
        if (!properties
                .getOrDefault(TableProperties.DEFAULT_FILE_FORMAT, "parquet")
                .equalsIgnoreCase("parquet")) {
            faults.add("Rhumb writes Parquet only. Remove write.format.default from iceberg.table.write-props.");
        }
        for (String name : List.of(
                TableProperties.MAX_SNAPSHOT_AGE_MS, TableProperties.MIN_SNAPSHOTS_TO_KEEP, NewTable.MOST_SNAPSHOTS)) {
            int digits = name.equals(TableProperties.MAX_SNAPSHOT_AGE_MS) ? 18 : 9;
            if (!properties.getOrDefault(name, "1").matches("[1-9]\\d{0," + (digits - 1) + "}")) {
                faults.add(name + " in iceberg.table.write-props must be a whole number above 0, of at most " + digits
                        + " digits.");
            }
        }
        if (properties.getOrDefault(TableProperties.FORMAT_VERSION, "3").matches("[12]")
                && planned().columns().stream()
                        .flatMap(Column::shapes)
                        .findAny()
                        .isPresent()) {
            faults.add(
                    "Iceberg has spatial types only from format version 3. Set spatial_encoding = wkb, or remove format-version.");
        }
        return faults;
    }
}
