package rhumb.connector.fluss.schema;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.fluss.config.Configuration;
import org.apache.fluss.config.TableConfig;
import org.apache.fluss.metadata.DeleteBehavior;
import org.apache.fluss.metadata.LogFormat;
import org.apache.fluss.metadata.MergeEngineType;
import org.apache.fluss.metadata.Schema;
import org.apache.fluss.metadata.TableDescriptor;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.spi.error.JobException;
import rhumb.spi.schema.SchemaMatch;

/** Whether a Fluss table takes an input. It changes nothing. */
public record TableCheck(PlannedTable plan, TableDescriptor table) {
    /** Before a first start, when nothing is added. */
    public void atFirstStart() {
        check(plan.input(), schema(plan.input()));
    }

    /** The planned schema may be ahead of the table by changes that the source is about to replay. */
    public void atResume() {
        TableSchema schema = schema(plan.input());
        addable(plan.input(), schema, column -> true).forEach(schema::assumeAdded);
        check(plan.input(), schema);
    }

    /**
     * For rows of the given schema.
     *
     * @param previous the schema that a change replaced, or else the planned one
     * @param lost the columns that the change dropped or renamed
     * @return the columns to add first
     */
    public List<Column> whileRunning(CatalogTable input, CatalogTable previous, Set<String> lost) {
        TableSchema schema = schema(input);
        // A column that earlier runs may have left out is not added: the rows that they wrote would lack it.
        List<Column> added = addable(
                input,
                schema,
                column -> !plan.mode().judgesEachRow()
                        || previous.column(column.name()).isEmpty());
        added.forEach(schema::assumeAdded);
        if (plan.followsSchema()) {
            Set<String> known = new HashSet<>(input.columnNames());
            known.addAll(lost);
            schema.overlookLaterColumns(known);
        }
        check(input, schema);
        return added;
    }

    private TableSchema schema(CatalogTable input) {
        return new TableSchema(plan.path(), table, input);
    }

    private List<Column> addable(CatalogTable input, TableSchema schema, Predicate<Column> isNew) {
        return input.columns().stream()
                .filter(column -> plan.followsSchema() && !schema.has(column) && isNew.test(column))
                .filter(column -> NewTable.fault(column).isEmpty())
                .toList();
    }

    private void check(CatalogTable input, TableSchema schema) {
        List<String> faults = faults();
        try {
            SchemaMatch.check(plan.mode(), input, schema);
        } catch (JobException mismatch) {
            input.columns().stream()
                    .filter(column -> !schema.has(column))
                    .forEach(column -> NewTable.fault(column).ifPresent(faults::add));
            if (table.hasPrimaryKey()
                    && !Set.copyOf(table.getSchema().getPrimaryKeyColumnNames())
                            .equals(Set.copyOf(input.primaryKeyColumns()))) {
                faults.add(
                        "Fluss cannot change a table's key. To make the table anew, run once with --from-scratch and schema_save_mode = RECREATE_SCHEMA.");
            }
            if (input.columns().stream().anyMatch(schema::isOutgrownBy)) {
                faults.add(
                        "Fluss cannot change the fields inside a column. To make the table anew, run once with --from-scratch and schema_save_mode = RECREATE_SCHEMA. Or name the old ones in the part's fields.");
            }
            faults.add(0, mismatch.getMessage());
            throw new JobException(String.join("\n  ", faults));
        }
        plan.refuse(faults);
    }

    /** What would lose rows although the columns match. */
    private List<String> faults() {
        TableConfig config = new TableConfig(Configuration.fromMap(table.getProperties()));
        Optional<MergeEngineType> engine = config.getMergeEngineType();
        List<String> faults = new ArrayList<>();
        if (plan.changelog() && !table.hasPrimaryKey()) {
            faults.add("It is a log table, which only appends, and the stream may carry updates and deletes."
                    + " Write to a primary-key table.");
        }
        if (engine.isPresent() && (plan.changelog() || engine.get() == MergeEngineType.AGGREGATION)) {
            faults.add("Its table.merge-engine is " + engine.get() + ", so "
                    + (plan.changelog()
                            ? "updates and deletes would be lost"
                            : "a row sent again after a crash would count twice")
                    + ". Write to a table with no merge engine.");
        } else if (plan.changelog()
                && config.getDeleteBehavior().orElse(DeleteBehavior.ALLOW) != DeleteBehavior.ALLOW) {
            faults.add("Its table.delete.behavior is not allow, and the stream may carry deletes."
                    + " Write to a table that allows them.");
        }
        if (!table.getSchema().getAutoIncrementColumnNames().isEmpty()) {
            faults.add("It has an auto-increment column, so Fluss takes no whole rows. Write to a table without one.");
        }
        if (!table.hasPrimaryKey()
                && config.getLogFormat() == LogFormat.ARROW
                && !ByteBuffer.class.getModule().isOpen("java.nio", Schema.class.getModule())) {
            faults.add("Fluss's client appends to a log table through Arrow, which this JVM does not let it use."
                    + " Start Java with --add-opens=java.base/java.nio=ALL-UNNAMED.");
        }
        return faults;
    }
}
