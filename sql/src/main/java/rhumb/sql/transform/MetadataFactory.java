package rhumb.sql.transform;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.core.type.BasicType;
import rhumb.spi.TableTransform;
import rhumb.spi.TableTransformFactory;
import rhumb.spi.TransformTableFactoryContext;
import rhumb.spi.error.Spelling;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Options;
import rhumb.sql.expression.Typed;
import rhumb.sql.type.ValueType;

/** The {@code Metadata} transform, which tells where a row comes from. */
public final class MetadataFactory implements TableTransformFactory {
    private static final Option<Map<String, String>> FIELDS = Option.of(
            "metadata_fields",
            OptionType.PROPERTIES,
            "`Database = column`, `Schema = column` or `Table = column`, for each column to add after the table's own.");
    private static final OptionSet OWN = OptionSet.of(FIELDS);
    private static final Map<String, Function<TableId, String>> PARTS =
            Map.of("Database", TableId::database, "Schema", TableId::schema, "Table", TableId::table);

    @Override
    public String name() {
        return "Metadata";
    }

    @Override
    public String summary() {
        return "Adds columns that name each row's database, schema and table.";
    }

    @Override
    public OptionSet options() {
        return TableOptions.all(name(), OWN);
    }

    @Override
    public TableTransform createTransform(TransformTableFactoryContext context) {
        return ProjectingTransform.plan(context, OWN, MetadataFactory::read);
    }

    private static Recipe read(Options options) {
        Map<String, String> columns = options.get(FIELDS);
        for (String part : columns.keySet()) {
            if (!PARTS.containsKey(part)) {
                throw options.refusal(
                        FIELDS,
                        "metadata_fields takes Database, Schema and Table, and not \"" + part + "\"."
                                + Spelling.didYouMean(part, PARTS.keySet())
                                + "\n  For the kind and time of each change, write to Kafka as debezium_json.");
            }
        }
        return new Origin(columns);
    }

    /** @param columns the new column for each part of the table's name */
    private record Origin(Map<String, String> columns) implements Recipe {
        @Override
        public Selection select(CatalogTable table, Stage stage) {
            List<Selection.Output> outputs = Selection.Output.copies(table, UnaryOperator.identity());
            columns.forEach((part, name) -> {
                String text = requireNonNull(PARTS.get(part)).apply(table.name());
                // Nullable for every table, so that all which share a target have one schema.
                outputs.add(new Selection.Output(
                        Column.of(name, BasicType.STRING),
                        Typed.constant(ValueType.STRING, text.isEmpty() ? null : text),
                        Set.of(),
                        -1));
            });
            return Selection.of(outputs, Set.of());
        }

        @Override
        public Option<?> option() {
            return FIELDS;
        }

        @Override
        public String identity() {
            return columns.toString();
        }
    }
}
