package rhumb.sql.query;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rhumb.sql.compile.Compiler;
import rhumb.sql.compile.Scope;
import rhumb.sql.expression.Coercion;
import rhumb.sql.expression.Typed;
import rhumb.sql.syntax.Names;
import rhumb.sql.syntax.Syntax;

/** Plans one SELECT: WHERE, GROUP BY, HAVING, the values, DISTINCT, ORDER BY and LIMIT, in that order. */
final class SelectionPlanner {
    private final Query.Selection query;
    private final Input input;
    private final Skipping skipping;
    private final List<String> names = new ArrayList<>();

    /** What each named column shows, and after those what only ORDER BY needs. */
    private final List<Syntax> outputs = new ArrayList<>();

    SelectionPlanner(Query.Selection query, Input input, Skipping skipping) {
        this.query = query;
        this.input = input;
        this.skipping = skipping;
    }

    Relation plan() {
        Query.Page page = query.page();
        query.items().forEach(this::addItem);
        int[] sortColumns = page.orderBy().stream()
                .mapToInt(order -> sortColumn(order.value()))
                .toArray();
        Rows rows = filtered();
        Scope scope = input;
        Syntax having = query.having() == null ? null : withoutOutputNames(query.having());
        if (!query.groupBy().isEmpty() || having != null || outputs.stream().anyMatch(Aggregate::occursIn)) {
            Grouping grouping = new Grouping(
                    input, query.groupBy().stream().map(this::groupKey).toList());
            scope = grouping;
            rows = grouping.rowsOf(rows);
        }
        List<Typed> values = new ArrayList<>();
        for (Syntax output : outputs) {
            values.add(Compiler.compile(output, scope));
        }
        if (having != null) {
            rows = rows.where(Compiler.condition(having, scope)::holdsFor);
        }
        rows = query.distinct() ? rows.project(values).distinct() : rows.project(values);
        if (sortColumns.length > 0) {
            long wanted = page.limit() + page.offset();
            rows = rows.sorted(order(sortColumns, values), wanted < 0 ? Long.MAX_VALUE : wanted);
        }
        Relation result = Relation.of(names, values, rows.slice(page.offset(), page.limit()));
        return values.size() == names.size()
                ? result
                : new Relation(result.columns(), result.rows().project(result.values()));
    }

    private Rows filtered() {
        Syntax where = query.where();
        if (where == null) {
            return input.rows();
        }
        Typed condition = Compiler.condition(where, input);
        if (skipping == Skipping.ON && input.rows() instanceof TableScan scan) {
            scan.skipBy(new Pushdown(input).conditionsOf(where));
        }
        return input.rows().where(condition::holdsFor);
    }

    private void addItem(Query.Item item) {
        if (!(item.value() instanceof Syntax.Star star)) {
            names.add(item.name());
            outputs.add(item.value());
            return;
        }
        if (input.scope().names().isEmpty()) {
            throw star.span().fault("* needs a FROM with columns.");
        } else if (!item.name().isEmpty() && !input.scope().isQualifier(List.of(item.name()))) {
            throw star.span().fault("there is no table \"" + item.name() + "\" in FROM.");
        }
        names.addAll(input.scope().names());
        input.scope().names().forEach(name -> outputs.add(new Syntax.Name(List.of(name), star.span())));
    }

    /** In GROUP BY a name is the input's column first, and in ORDER BY the output's, as the standard has it. */
    private Syntax groupKey(Syntax key) {
        int output = isInputColumn(key) ? -1 : outputMeantBy(key);
        return output < 0 ? key : outputs.get(output);
    }

    private int sortColumn(Syntax key) {
        int named = outputMeantBy(key);
        if (named >= 0) {
            return named;
        }
        for (int i = 0; i < outputs.size(); i++) {
            if (input.scope().same(outputs.get(i), key)) {
                return i;
            }
        }
        if (query.distinct()) {
            throw key.span().fault("with DISTINCT, ORDER BY takes only what is selected.");
        }
        outputs.add(withoutOutputNames(key));
        return outputs.size() - 1;
    }

    /** Puts an output's expression where its name stands inside another. */
    private Syntax withoutOutputNames(Syntax syntax) {
        if (syntax instanceof Syntax.Apply apply) {
            return new Syntax.Apply(
                    apply.name(),
                    apply.arguments().stream().map(this::withoutOutputNames).toList(),
                    apply.distinct(),
                    apply.span());
        } else if (syntax instanceof Syntax.Cast cast) {
            return new Syntax.Cast(withoutOutputNames(cast.value()), cast.type(), cast.orNull(), cast.span());
        } else if (syntax instanceof Syntax.Field field) {
            return new Syntax.Field(withoutOutputNames(field.value()), field.name(), field.span());
        }
        return syntax instanceof Syntax.Name ? groupKey(syntax) : syntax;
    }

    private boolean isInputColumn(Syntax syntax) {
        return syntax instanceof Syntax.Name name && input.scope().locate(name).isPresent();
    }

    /** The output that a position or a name means, or -1. */
    private int outputMeantBy(Syntax key) {
        if (key instanceof Syntax.Literal literal && literal.value() instanceof Integer position) {
            if (position < 1 || position > names.size()) {
                throw key.span().fault("there is no column " + position + ": the SELECT has " + names.size() + ".");
            }
            return position - 1;
        } else if (key instanceof Syntax.Name name && name.parts().size() == 1) {
            int[] found = Names.find(name.parts().get(0), names);
            if (Arrays.stream(found)
                    .skip(1)
                    .anyMatch(other -> !input.scope().same(outputs.get(found[0]), outputs.get(other)))) {
                throw key.span()
                        .fault("more than one selected column is named \""
                                + name.parts().get(0) + "\".");
            }
            return found.length == 0 ? -1 : found[0];
        }
        return -1;
    }

    private Comparator<@Nullable Object[]> order(int[] columns, List<Typed> values) {
        Comparator<@Nullable Object[]> all = null;
        for (int i = 0; i < columns.length; i++) {
            int column = columns[i];
            Query.Order key = query.page().orderBy().get(i);
            Comparator<Object> ascending =
                    Coercion.order(values.get(column).type(), key.value().span());
            Comparator<Object> directed = key.descending() ? ascending.reversed() : ascending;
            Comparator<@Nullable Object> withNulls =
                    key.nullsFirst() ? Comparator.nullsFirst(directed) : Comparator.nullsLast(directed);
            Comparator<@Nullable Object[]> one = (left, right) -> withNulls.compare(left[column], right[column]);
            all = all == null ? one : all.thenComparing(one);
        }
        return requireNonNull(all);
    }
}
