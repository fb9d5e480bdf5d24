package rhumb.sql.transform;

import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.TableTransform;
import rhumb.spi.TableTransformFactory;
import rhumb.spi.TransformTableFactoryContext;
import rhumb.spi.error.JobException;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;

/** The {@code TableRename} transform. */
public final class TableRenameFactory implements TableTransformFactory {
    private static final OptionSet OWN = NameRules.OPTIONS;

    @Override
    public String name() {
        return "TableRename";
    }

    @Override
    public String summary() {
        return "Renames tables by rule. `convert_case` applies to their databases and schemas too.";
    }

    @Override
    public OptionSet options() {
        return TableOptions.all(name(), OWN);
    }

    @Override
    public TableTransform createTransform(TransformTableFactoryContext context) {
        return ProjectingTransform.plan(context, OWN, options -> new Renaming(NameRules.of(options)));
    }

    private record Renaming(NameRules rules) implements Recipe.OfName {
        @Override
        public CatalogTable named(CatalogTable output) {
            TableId old = output.name();
            TableId name =
                    new TableId(rules.inCase(old.database()), rules.inCase(old.schema()), rules.apply(old.table()));
            if (name.table().isEmpty()) {
                throw new JobException("nothing is left of its name.");
            }
            return output.withAlias(new CatalogTable.Alias(name, output.whole().orElse(null)));
        }

        @Override
        public Option<?> option() {
            return NameRules.CASE;
        }

        @Override
        public String label() {
            return "TableRename";
        }

        @Override
        public String identity() {
            return rules.identity();
        }
    }
}
