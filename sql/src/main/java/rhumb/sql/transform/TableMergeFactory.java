package rhumb.sql.transform;

import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.TableTransform;
import rhumb.spi.TableTransformFactory;
import rhumb.spi.TransformTableFactoryContext;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Options;

/** The {@code TableMerge} transform. */
public final class TableMergeFactory implements TableTransformFactory {

    private static final Option<String> DATABASE =
            Option.of("database", OptionType.TEXT, "The merged table's database. By default it has none.");
    private static final Option<String> SCHEMA =
            Option.of("schema", OptionType.TEXT, "Its schema. By default it has none.");
    private static final Option<String> TABLE = Option.of("table", OptionType.TEXT, "Its name.");
    private static final OptionSet OWN = OptionSet.of(DATABASE, SCHEMA, TABLE);

    @Override
    public String name() {
        return "TableMerge";
    }

    @Override
    public String summary() {
        return "Gives the shards of a table one name, and so one target. A first start refuses shards with a key in common.";
    }

    @Override
    public OptionSet options() {
        return TableOptions.all(name(), OWN);
    }

    @Override
    public TableTransform createTransform(TransformTableFactoryContext context) {
        return ProjectingTransform.plan(context, OWN, TableMergeFactory::read);
    }

    private static Recipe read(Options options) {
        if (options.get(TABLE).isBlank()) {
            throw options.refusal(TABLE, "the merged table needs a name.");
        }
        return new Merge(new TableId(
                options.find(DATABASE).orElse(""), options.find(SCHEMA).orElse(""), options.get(TABLE)));
    }

    private record Merge(TableId whole) implements Recipe.OfName {
        @Override
        public CatalogTable named(CatalogTable output) {
            return output.withAlias(new CatalogTable.Alias(whole, whole));
        }

        @Override
        public Option<?> option() {
            return TABLE;
        }

        @Override
        public String label() {
            return "TableMerge";
        }

        @Override
        public String identity() {
            return whole.toString();
        }
    }
}
