package rhumb.sql.transform;

import rhumb.spi.TableTransform;
import rhumb.spi.TableTransformFactory;
import rhumb.spi.TransformTableFactoryContext;
import rhumb.spi.error.JobException;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;

/** The {@code Sql} transform. */
public final class SqlFactory implements TableTransformFactory {
    static final Option<String> QUERY = Option.of(
            "query",
            OptionType.TEXT,
            "`SELECT ... FROM ... [WHERE ...]`, run on each row. FROM takes `dual`, the input's name, or one of its tables.");
    private static final OptionSet OWN = OptionSet.of(QUERY);

    @Override
    public String name() {
        return "Sql";
    }

    @Override
    public String summary() {
        return "Computes columns and chooses rows with SQL.";
    }

    @Override
    public OptionSet options() {
        return TableOptions.all(name(), OWN).refusingUnless("engine", "ZETA", "Remove it: Rhumb has one SQL.");
    }

    @Override
    public TableTransform createTransform(TransformTableFactoryContext context) {
        return ProjectingTransform.plan(context, OWN, options -> {
            String query = options.get(QUERY);
            WrittenQuery written = new WrittenQuery(options.fillings(QUERY));
            try {
                return SqlRecipe.of(query, written, context);
            } catch (JobException e) {
                throw options.refusal(QUERY, written.describe(e));
            }
        });
    }
}
