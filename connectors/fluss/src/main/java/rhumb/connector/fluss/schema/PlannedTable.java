package rhumb.connector.fluss.schema;

import java.util.ArrayList;
import java.util.List;
import org.apache.fluss.metadata.TablePath;
import rhumb.connector.fluss.client.FlussNames;
import rhumb.connector.fluss.client.FlussOptions;
import rhumb.connector.fluss.value.SpatialProperties;
import rhumb.core.event.Values;
import rhumb.core.table.CatalogTable;
import rhumb.spi.Changes;
import rhumb.spi.InputTable;
import rhumb.spi.option.Option;
import rhumb.spi.option.Options;
import rhumb.spi.schema.SchemaValidationMode;
import rhumb.spi.tables.PlannedWrite;

/**
 * Where one input table goes, and by which rules.
 *
 * @param shared whether other inputs go to the same table
 * @param changelog whether its stream may carry updates and deletes
 * @param followsSchema whether its source sends schema changes
 */
public record PlannedTable(
        CatalogTable input,
        TablePath path,
        boolean shared,
        SchemaValidationMode mode,
        boolean changelog,
        boolean followsSchema)
        implements PlannedWrite {
    private static final String DEFAULT_DATABASE = "fluss";

    public static TablePath pathFor(CatalogTable input, Options step) {
        String database = input.name().database().isEmpty()
                ? DEFAULT_DATABASE
                : input.name().database();
        return TablePath.of(
                name(input, step, FlussOptions.DATABASE, database),
                name(input, step, FlussOptions.TABLE, input.name().table()));
    }

    /** Refuses an input that no Fluss table could take. */
    public static PlannedTable of(InputTable input, TablePath path, int inputsOfTheTable, Options step) {
        PlannedTable write = new PlannedTable(
                input.table(),
                path,
                inputsOfTheTable > 1,
                step.forTable(input.table()).get(SchemaValidationMode.OPTION),
                input.changes().hasUpdatesOrDeletes(),
                input.changes().controls().contains(Changes.Control.SCHEMA_CHANGE));
        List<String> faults = new ArrayList<>();
        if (write.changelog() && !write.upserts()) {
            faults.add("its stream may carry updates and deletes, and with no primary key it would go to a log table,"
                    + " which only appends. Give it a primary key; MySQL-CDC takes one in table-names-config.");
        }
        input.table()
                .columns()
                .forEach(column -> SpatialProperties.fault(column).ifPresent(faults::add));
        write.refuse(faults);
        return write;
    }

    @Override
    public String target() {
        return FlussNames.describe(path);
    }

    @Override
    public boolean upserts() {
        return input.primaryKey().isPresent();
    }

    private static String name(CatalogTable input, Options step, Option<String> option, String otherwise) {
        Options options = step.forTable(input);
        String name = options.find(option).orElse(otherwise);
        if (!FlussNames.isValid(name)) {
            throw options.refusal(
                    option,
                    "cannot write " + input.id() + ": " + Values.describe(name) + " is no name for a Fluss "
                            + option.name() + ".\n  Set " + option.name() + " to " + FlussNames.RULE + ".");
        }
        return name;
    }
}
