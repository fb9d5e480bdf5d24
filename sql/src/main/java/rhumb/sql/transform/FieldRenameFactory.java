package rhumb.sql.transform;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import rhumb.core.table.CatalogTable;
import rhumb.spi.TableTransform;
import rhumb.spi.TableTransformFactory;
import rhumb.spi.TransformTableFactoryContext;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Options;

/** The {@code FieldRename} transform. */
public final class FieldRenameFactory implements TableTransformFactory {

    private static final Option<String> OLD_NAME =
            Option.of("field_name", OptionType.TEXT, "The column's name.").required();
    private static final Option<String> NEW_NAME =
            Option.of("target_name", OptionType.TEXT, "Its new name.").required();
    private static final Option<List<Options>> SPECIFIC = Option.of(
            "specific",
            OptionType.blocks("a column's new name", OptionSet.of(OLD_NAME, NEW_NAME)),
            "New names for single columns, to which the other options then do not apply.");
    private static final OptionSet OWN = NameRules.OPTIONS.plus(OptionSet.of(SPECIFIC));

    @Override
    public String name() {
        return "FieldRename";
    }

    @Override
    public String summary() {
        return "Renames all columns by rule, those that are added later too.";
    }

    @Override
    public OptionSet options() {
        return TableOptions.all(name(), OWN);
    }

    @Override
    public TableTransform createTransform(TransformTableFactoryContext context) {
        return ProjectingTransform.plan(context, OWN, FieldRenameFactory::read);
    }

    private static Recipe read(Options options) {
        Map<String, String> specific = new TreeMap<>();
        options.find(SPECIFIC)
                .orElse(List.of())
                .forEach(entry -> specific.putIfAbsent(entry.get(OLD_NAME), entry.get(NEW_NAME)));
        return new Renaming(NameRules.of(options), specific);
    }

    private record Renaming(NameRules rules, Map<String, String> specific) implements Recipe {
        @Override
        public Selection select(CatalogTable table, Stage stage) {
            return Selection.of(Selection.Output.copies(table, this::nameFor), Set.of());
        }

        @Override
        public String nameFor(String column) {
            return specific.getOrDefault(column, rules.apply(column));
        }

        @Override
        public Option<?> option() {
            return NameRules.CASE;
        }

        @Override
        public String label() {
            return "FieldRename";
        }

        @Override
        public String identity() {
            return rules.identity() + " " + specific;
        }
    }
}
