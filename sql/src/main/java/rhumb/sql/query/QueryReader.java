package rhumb.sql.query;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.AllValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.GroupByElement;
import net.sf.jsqlparser.statement.select.Limit;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.ParenthesedFromItem;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.UnionOp;
import net.sf.jsqlparser.statement.select.Values;
import org.jspecify.annotations.Nullable;
import rhumb.core.table.TableId;
import rhumb.sql.compile.Compiler;
import rhumb.sql.compile.Scope;
import rhumb.sql.expression.Typed;
import rhumb.sql.syntax.Names;
import rhumb.sql.syntax.Span;
import rhumb.sql.syntax.SqlText;
import rhumb.sql.syntax.Syntax;

/**
 * Reduces JSqlParser's SELECT to a {@link Query}. The parser takes the clauses of many dialects, so each clause that is
 * understood is taken out of its tree, and whatever is left is refused.
 */
record QueryReader(SqlText text) {
    /** Refuses a part whose remains spell anything but what is expected. */
    static void requireNothingElse(Object remains, String expected, Span span) {
        String rest = remains.toString().strip();
        if (!rest.equalsIgnoreCase(expected.strip())) {
            List<String> known = List.of(expected.split("\\s+", -1));
            String extra = Arrays.stream(rest.split("\\s+", -1))
                    .dropWhile(known::contains)
                    .takeWhile(word -> !known.contains(word))
                    .limit(8)
                    .collect(Collectors.joining(" "));
            throw span.fault(
                    "rhumb query does not take " + (extra.isEmpty() ? "this form" : "\"" + extra + "\"") + ".");
        }
    }

    Query read(Select select) {
        Span span = text.spanOf(select);
        if (select.getWithItemsList() != null && !select.getWithItemsList().isEmpty()) {
            throw span.fault("rhumb query has no WITH. Write the query in FROM (...).");
        }
        if (select instanceof SetOperationList union) {
            claimLastClauses(union);
        }
        List<Query.Order> order = select.getOrderByElements() == null
                ? List.of()
                : select.getOrderByElements().stream().map(this::order).toList();
        Limit limit = select.getLimit();
        long count = limit == null ? Long.MAX_VALUE : count(limit.getRowCount(), Long.MAX_VALUE);
        long offset = count(
                select.getOffset() != null ? select.getOffset().getOffset() : limit == null ? null : limit.getOffset(),
                0);
        if (limit != null && limit.getByExpressions() != null) {
            throw span.fault("rhumb query has no LIMIT BY.");
        }
        select.setOrderByElements(null);
        select.setLimit(null);
        select.setOffset(null);
        Query.Page page = new Query.Page(order, offset, count);
        if (select instanceof PlainSelect plain) {
            return selection(plain, page, span);
        }
        Query body = compound(select, span);
        return order.isEmpty() && limit == null && offset == 0 ? body : allOf(body, false, page);
    }

    /** A file where the name is a text in single quotes, and else a table of the warehouse. */
    Query table(Table table) {
        Span span = text.spanOf(table);
        String name = table.getFullyQualifiedName();
        if (name.startsWith("'")) {
            return new Query.FileSource(Names.unquote(name), span);
        }
        List<String> parts = Names.partsOf(table);
        if (parts.size() > 2 || name.contains("/")) {
            throw span.fault("a table is named as table or namespace.table. A file's name goes in single quotes.");
        }
        return new Query.StoredTable(
                parts.size() == 1 ? TableId.of(parts.get(0)) : TableId.of(parts.get(0), parts.get(1)), span);
    }

    /** What follows a UNION's last SELECT is about the whole, but the parser leaves some of it with that SELECT. */
    private void claimLastClauses(SetOperationList union) {
        List<Select> parts = union.getSelects();
        Select last = parts.get(parts.size() - 1);
        for (Select part : parts.subList(0, parts.size() - 1)) {
            if (!(part instanceof ParenthesedSelect)
                    && (part.getOrderByElements() != null || part.getLimit() != null || part.getOffset() != null)) {
                throw text.spanOf(part)
                        .fault("inside a UNION, a SELECT with its own ORDER BY or LIMIT needs parentheses.");
            }
        }
        if (union.getOrderByElements() == null) {
            union.setOrderByElements(last.getOrderByElements());
            last.setOrderByElements(null);
        }
        if (union.getLimit() == null) {
            union.setLimit(last.getLimit());
            last.setLimit(null);
        }
        if (union.getOffset() == null) {
            union.setOffset(last.getOffset());
            last.setOffset(null);
        }
    }

    private Query compound(Select select, Span span) {
        if (select instanceof Values values) {
            ExpressionList<?> all = values.getExpressions();
            List<? extends Expression> rows = all instanceof ParenthesedExpressionList<?> ? List.of(all) : all;
            if (rows.stream().anyMatch(row -> row instanceof ExpressionList<?> list && list.isEmpty())) {
                throw span.fault("a row of VALUES needs at least one value.");
            }
            return new Query.ValueRows(
                    rows.stream()
                            .map(row -> syntaxOf(row instanceof ExpressionList<?> list ? list : List.of(row)))
                            .toList(),
                    span);
        } else if (select instanceof ParenthesedSelect inner) {
            Query query = read(inner.getSelect());
            inner.setSelect(placeholder());
            inner.setAlias(null);
            requireNothingElse(inner, "(SELECT *)", span);
            return query;
        } else if (select instanceof SetOperationList union) {
            return union(union, span);
        }
        throw span.fault("a query starts with SELECT or VALUES.");
    }

    private Query union(SetOperationList union, Span span) {
        if (union.getFetch() != null) {
            throw span.fault("rhumb query has no FETCH. Write LIMIT.");
        }
        List<Query> parts = new ArrayList<>(List.of(read(union.getSelect(0))));
        for (int i = 1; i < union.getSelects().size(); i++) {
            if (!(union.getOperation(i - 1) instanceof UnionOp operation)
                    || !operation.toString().matches("(?i)UNION( ALL| DISTINCT)?\\s*")) {
                throw span.fault("rhumb query has no " + union.getOperation(i - 1) + ". It has UNION and UNION ALL.");
            }
            parts.add(read(union.getSelect(i)));
            if (!operation.isAll()) {
                Query distinct = allOf(new Query.UnionAll(List.copyOf(parts), span), true, Query.Page.ALL);
                parts.clear();
                parts.add(distinct);
            }
        }
        return new Query.UnionAll(parts, span);
    }

    private static Query allOf(Query source, boolean distinct, Query.Page page) {
        List<Query.Item> star = List.of(new Query.Item(new Syntax.Star(source.span()), ""));
        Query.From from = new Query.From(source, List.of(), List.of());
        return new Query.Selection(distinct, star, from, null, List.of(), null, page, source.span());
    }

    private Query selection(PlainSelect select, Query.Page page, Span span) {
        if (select.getJoins() != null && !select.getJoins().isEmpty()) {
            throw text.spanOf(select.getJoin(0)).fault("rhumb query has no joins: a SELECT reads one table.");
        }
        boolean distinct = select.getDistinct() != null;
        if (distinct) {
            requireNothingElse(select.getDistinct(), "DISTINCT", span);
        }
        Query query = new Query.Selection(
                distinct,
                select.getSelectItems().stream().map(this::item).toList(),
                from(select.getFromItem(), span),
                select.getWhere() == null ? null : text.syntaxOf(select.getWhere()),
                keys(select.getGroupBy(), span),
                select.getHaving() == null ? null : text.syntaxOf(select.getHaving()),
                page,
                span);
        select.setDistinct(null);
        select.setSelectItems(placeholder().getSelectItems());
        select.setFromItem(null);
        select.setWhere(null);
        select.setGroupByElement(null);
        select.setHaving(null);
        requireNothingElse(select, "SELECT *", span);
        return query;
    }

    private List<Syntax> keys(@Nullable GroupByElement groupBy, Span span) {
        if (groupBy == null) {
            return List.of();
        }
        ExpressionList<?> keys = groupBy.getGroupByExpressionList();
        requireNothingElse(groupBy, "GROUP BY " + keys, span);
        return syntaxOf(keys);
    }

    private Query.Item item(SelectItem<?> item) {
        if (item.getExpression() instanceof AllColumns all) {
            Table table = all instanceof AllTableColumns qualified ? qualified.getTable() : null;
            requireNothingElse(item, table == null ? "*" : table + ".*", text.spanOf(item));
            return new Query.Item(new Syntax.Star(text.spanOf(item)), String.join(".", Names.partsOf(table)));
        }
        return new Query.Item(text.syntaxOf(item.getExpression()), text.nameOf(item));
    }

    private Query.From from(@Nullable FromItem item, Span span) {
        if (item == null) {
            return new Query.From(new Query.ValueRows(List.of(List.of()), span), List.of(), List.of());
        }
        Alias alias = item.getAlias();
        item.setAlias(null);
        Query source = source(item);
        if (alias != null) {
            List<String> names = alias.getAliasColumns() == null
                    ? List.of()
                    : alias.getAliasColumns().stream()
                            .map(column -> Names.unquote(column.name))
                            .toList();
            return new Query.From(source, List.of(Names.unquote(alias.getName())), names);
        }
        List<String> qualifiers = source instanceof Query.StoredTable table
                ? List.of(table.id().table(), table.id().toString())
                : List.of();
        return new Query.From(source, qualifiers, List.of());
    }

    private Query source(FromItem item) {
        if (item instanceof Table table) {
            requireNothingElse(table, table.getFullyQualifiedName(), text.spanOf(table));
            return table(table);
        } else if (item instanceof Select select) {
            return read(select);
        } else if (item instanceof ParenthesedFromItem inner && inner.getFromItem() instanceof Values values) {
            requireNothingElse(inner, "(" + values + ")", text.spanOf(item));
            return read(values);
        }
        throw text.spanOf(item).fault("FROM takes a table, a 'file' in single quotes, or a query in parentheses.");
    }

    private Query.Order order(OrderByElement element) {
        Syntax value = text.syntaxOf(element.getExpression());
        if (element.getWithFill() != null || element.isMysqlWithRollup()) {
            throw value.span().fault("ORDER BY takes only ASC, DESC, NULLS FIRST and NULLS LAST.");
        }
        boolean nullsFirst = element.getNullOrdering() == null
                ? element.isAsc()
                : element.getNullOrdering() == OrderByElement.NullOrdering.NULLS_FIRST;
        return new Query.Order(value, !element.isAsc(), nullsFirst);
    }

    private long count(@Nullable Expression expression, long otherwise) {
        if (expression == null || expression instanceof AllValue) {
            return otherwise;
        }
        Syntax syntax = text.syntaxOf(expression);
        Typed count = Compiler.compile(syntax, Scope.EMPTY);
        if (count.isConstant()
                && count.type().isInteger()
                && count.value() instanceof Number number
                && number.longValue() >= 0) {
            return number.longValue();
        }
        throw syntax.span().fault("LIMIT and OFFSET take a whole number, 0 or more.");
    }

    private List<Syntax> syntaxOf(List<? extends Expression> expressions) {
        return expressions.stream().map(text::syntaxOf).toList();
    }

    private static PlainSelect placeholder() {
        return new PlainSelect().addSelectItems(new AllColumns());
    }
}
