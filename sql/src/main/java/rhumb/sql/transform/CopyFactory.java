package rhumb.sql.transform;

import java.util.Map;
import rhumb.core.table.CatalogTable;
import rhumb.spi.TableTransform;
import rhumb.spi.TableTransformFactory;
import rhumb.spi.TransformTableFactoryContext;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Options;

/** The {@code Copy} transform. */
public final class CopyFactory implements TableTransformFactory {

    private static final Option<Map<String, String>> FIELDS =
            Option.of("fields", OptionType.PROPERTIES, "`new_name = old_name` for each copy.");
    private static final Option<String> SOURCE =
            Option.of("src_field", OptionType.TEXT, "In place of `fields`, the one column to copy.");
    private static final Option<String> COPY = Option.of("dest_field", OptionType.TEXT, "The name of its copy.");
    private static final OptionSet OWN = OptionSet.of(FIELDS, SOURCE, COPY);

    @Override
    public String name() {
        return "Copy";
    }

    @Override
    public String summary() {
        return "Adds copies of columns.";
    }

    @Override
    public OptionSet options() {
        return TableOptions.all(name(), OWN);
    }

    @Override
    public TableTransform createTransform(TransformTableFactoryContext context) {
        return ProjectingTransform.plan(context, OWN, CopyFactory::read);
    }

    private static Recipe read(Options options) {
        if (options.has(FIELDS) == (options.has(SOURCE) || options.has(COPY))) {
            throw options.refusal(FIELDS, "Copy needs either fields, or src_field and dest_field, and not both.");
        }
        return new Copies(options.find(FIELDS).orElseGet(() -> Map.of(options.get(COPY), options.get(SOURCE))));
    }

    /** @param sources by the name of their copy */
    private record Copies(Map<String, String> sources) implements Recipe {
        @Override
        public Selection select(CatalogTable table, Stage stage) {
            return Selection.adding(
                    table,
                    sources.entrySet().stream()
                            .map(copy -> Selection.Output.copy(
                                    table.columns(),
                                    ColumnNames.indexOf(copy.getValue(), table.columnNames()),
                                    copy.getKey()))
                            .toList());
        }

        @Override
        public Option<?> option() {
            return FIELDS;
        }

        @Override
        public String label() {
            return "Copy";
        }

        @Override
        public String identity() {
            return sources.toString();
        }
    }
}
