package rhumb.connector.jdbc.sink;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import rhumb.cdc.sink.JsonTexts;
import rhumb.cdc.sink.TargetDatabase;
import rhumb.cdc.sink.TargetSession;
import rhumb.cdc.sink.TargetTable;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.Key;
import rhumb.core.table.TableId;
import rhumb.spi.Changes;
import rhumb.spi.InputTable;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Spelling;
import rhumb.spi.option.Options;
import rhumb.spi.schema.SchemaValidationMode;
import rhumb.spi.tables.PlannedWrite;

/**
 * Where one input table goes, and by which rules.
 *
 * @param input with the key by which its rows are written
 * @param ownKey the job's {@code primary_keys}; none to follow the input's
 * @param shared whether other inputs go to the same table
 * @param changelog whether its stream may carry updates and deletes
 */
record PlannedTable(
        TargetDatabase database,
        CatalogTable input,
        TableId id,
        List<String> ownKey,
        boolean shared,
        SchemaValidationMode mode,
        boolean changelog,
        boolean followsSchema)
        implements PlannedWrite {

    static TableId idFor(CatalogTable input, Options step, TargetDatabase database) {
        Options options = step.forTable(input);
        String name = options.find(JdbcSinkOptions.TABLE).orElse(input.name().table());
        // A dot that a placeholder brings is a part of the name.
        boolean qualified = step.find(JdbcSinkOptions.TABLE).orElse("").contains(".");
        int dot = qualified ? name.indexOf('.') : -1;
        try {
            return database.tableFor(
                    options.find(JdbcSinkOptions.DATABASE).orElse(""),
                    qualified ? name.substring(0, dot) : "",
                    name.substring(dot + 1));
        } catch (JobException e) {
            throw options.refusal(JdbcSinkOptions.TABLE, "cannot write " + input.id() + ": " + e.getMessage());
        }
    }

    /** Refuses an input that no table could take. */
    static PlannedTable of(InputTable input, TableId id, int inputsOfTheTable, Options step, TargetDatabase database) {
        Options options = step.forTable(input.table());
        List<String> ownKey = options.find(JdbcSinkOptions.PRIMARY_KEYS).orElse(List.of()).stream()
                .distinct()
                .toList();
        if (Set.copyOf(ownKey).equals(Set.copyOf(input.table().primaryKeyColumns()))) {
            ownKey = List.of();
        }
        PlannedTable planned = new PlannedTable(
                database,
                keyed(input.table(), ownKey),
                id,
                ownKey,
                inputsOfTheTable > 1,
                options.get(SchemaValidationMode.OPTION),
                input.changes().hasUpdatesOrDeletes(),
                input.changes().controls().contains(Changes.Control.SCHEMA_CHANGE));
        List<String> faults = new ArrayList<>();
        if (planned.changelog && !planned.upserts()) {
            faults.add(
                    "Its stream may carry updates and deletes, and it has no primary key. Name one in primary_keys.");
        }
        input.lackInOldRows(JdbcSinkOptions.PRIMARY_KEYS.name(), ownKey).ifPresent(faults::add);
        for (Column column : input.table().columns()) {
            if (planned.input.primaryKeyColumns().contains(column.name())
                    && (column.isJson() || column.type().sqlType().isSpatial() || JsonTexts.isNested(column.type()))) {
                faults.add("Its key has the column \"" + column.name() + "\", which is "
                        + (column.isJson() ? "JSON" : column.type()) + ". Name another key in primary_keys.");
            }
        }
        planned.refuse(faults);
        return planned;
    }

    /** Any schema of the input, with the key by which its rows are written. */
    CatalogTable keyed(CatalogTable schema) {
        return keyed(schema, ownKey);
    }

    private static CatalogTable keyed(CatalogTable schema, List<String> key) {
        if (key.isEmpty()) {
            return schema;
        }
        key.stream().filter(name -> schema.column(name).isEmpty()).findFirst().ifPresent(name -> {
            throw new JobException("primary_keys names \"" + name + "\", which is no column of " + schema.id() + "."
                    + Spelling.didYouMean(name, schema.columnNames()));
        });
        Stream<Key> others = schema.keys().stream()
                .map(old -> old.kind() == Key.Kind.PRIMARY_KEY
                        ? new Key(Key.Kind.UNIQUE_KEY, old.name(), old.columns())
                        : old);
        return new CatalogTable(
                schema.catalog(),
                schema.id(),
                schema.columns(),
                Stream.concat(Stream.of(Key.primary(key)), others).toList(),
                schema.comment());
    }

    @Override
    public String target() {
        return database.product() + " table \"" + id + "\"";
    }

    @Override
    public boolean upserts() {
        return input.primaryKey().isPresent();
    }

    @Override
    public boolean keepsMovedRows() {
        return true;
    }

    /** The table that would be made. */
    TargetTable draft(String comment) {
        refuse(input.columns().stream()
                .flatMap(column -> database.fault(column).stream())
                .toList());
        return TargetTable.draft(id, database.columnsFor(input), input.primaryKeyColumns(), comment);
    }

    Optional<TargetTable> find(TargetSession session) {
        return Transactions.get(session, "look at " + id, () -> session.find(id));
    }

    TargetTable table(TargetSession session) {
        return find(session)
                .orElseThrow(() -> new JobException("cannot write to " + target()
                        + ": it is gone, with the rows written so far.\n  Run with --from-scratch to fill it again."));
    }
}
