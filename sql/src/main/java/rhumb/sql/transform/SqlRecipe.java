package rhumb.sql.transform;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.SelectItem;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Values;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.TransformTableFactoryContext;
import rhumb.spi.error.Spelling;
import rhumb.spi.option.Option;
import rhumb.sql.syntax.Names;
import rhumb.sql.syntax.Span;
import rhumb.sql.syntax.SqlText;
import rhumb.sql.syntax.Syntax;

/**
 * The query of a Sql transform.
 *
 * @param onlyTable the table that FROM names, where it names one
 */
record SqlRecipe(String query, @Nullable String onlyTable) implements Recipe {
    private static final Pattern QUOTED_OR_BLANK =
            Pattern.compile("('[^']*'|`[^`]*`|\"[^\"]*\")|(?:\\s++|--[^\\r\\n]*+|/\\*.*?\\*/)++", Pattern.DOTALL);

    static SqlRecipe of(String query, WrittenQuery written, TransformTableFactoryContext context) {
        RowQuery parsed = RowQuery.parse(query);
        parsed.items().forEach(item -> requireOwnName(item, parsed.text(), written));
        String source = parsed.source();
        List<String> inputs = context.inputNames();
        if (source.equalsIgnoreCase("dual") || (inputs.size() == 1 && Names.find(source, inputs).length > 0)) {
            return new SqlRecipe(query, null);
        }
        List<String> tables = context.tables().stream()
                .flatMap(table -> namesOf(table.name()))
                .distinct()
                .toList();
        int[] found = Names.find(source, tables);
        if (found.length == 1) {
            return new SqlRecipe(query, tables.get(found[0]));
        }
        List<String> known = Stream.concat(inputs.size() == 1 ? inputs.stream() : Stream.empty(), tables.stream())
                .distinct()
                .toList();
        Span place = parsed.text().spanOf(requireNonNull(parsed.from()));
        throw place.fault((found.length == 0 ? "this step gets no table " + Values.describe(source) + ". " : "")
                + "FROM takes dual for all tables, or one of " + Values.describe(String.join(", ", known)) + "."
                + Spelling.didYouMean(source, known));
    }

    /** A computed column without an alias is named by its text, which every target and the state would then hold. */
    private static void requireOwnName(SelectItem<?> item, SqlText text, WrittenQuery written) {
        if (item.getAlias() == null && !(item.getExpression() instanceof AllColumns)) {
            Syntax syntax = text.syntaxOf(item.getExpression());
            if (hasFilledText(syntax, written)) {
                throw syntax.span().fault("this column would have a variable's value in its name. Name it with AS.");
            }
        }
    }

    private static boolean hasFilledText(Syntax syntax, WrittenQuery written) {
        return syntax instanceof Syntax.Literal literal
                ? literal.value() instanceof String
                        && !written.within(literal.span()).isEmpty()
                : syntax.children().stream().anyMatch(child -> hasFilledText(child, written));
    }

    private static Stream<String> namesOf(TableId table) {
        return Stream.of(table.toString(), table.table());
    }

    @Override
    public boolean appliesTo(TableId table) {
        return onlyTable == null || namesOf(table).anyMatch(onlyTable::equals);
    }

    @Override
    public Selection select(CatalogTable table, Stage stage) {
        return new QueryPlanner(RowQuery.parse(query), table, stage).plan();
    }

    @Override
    public Option<?> option() {
        return SqlFactory.QUERY;
    }

    /** A query that is only laid out or commented anew is the same. */
    @Override
    public String identity() {
        return QUOTED_OR_BLANK
                .matcher(query)
                .replaceAll(match -> match.group(1) == null ? " " : "$1")
                .strip();
    }
}
