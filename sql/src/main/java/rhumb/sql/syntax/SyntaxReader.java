package rhumb.sql.syntax;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.ArrayConstructor;
import net.sf.jsqlparser.expression.ArrayExpression;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.DateUnitExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.ExtractExpression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.IntervalExpression;
import net.sf.jsqlparser.expression.IntervalQualifier;
import net.sf.jsqlparser.expression.JsonFunction;
import net.sf.jsqlparser.expression.JsonFunctionType;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.RowGetExpression;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StructType;
import net.sf.jsqlparser.expression.TimeKeyExpression;
import net.sf.jsqlparser.expression.TimezoneExpression;
import net.sf.jsqlparser.expression.TrimFunction;
import net.sf.jsqlparser.expression.WhenClause;
import net.sf.jsqlparser.expression.operators.arithmetic.Concat;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ExistsExpression;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsDistinctExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.expression.operators.relational.NotEqualsTo;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import org.jspecify.annotations.Nullable;
import rhumb.sql.type.ValueType;

/** Reduces JSqlParser's many classes of expression to {@link Syntax}, and refuses those that have no meaning here. */
final class SyntaxReader {
    private static final int MAX_DEPTH = 200;

    private static final Set<String> BINARY =
            Set.of("+", "-", "*", "/", "DIV", "%", "&", "|", "=", "<>", "<", "<=", ">", ">=", "<=>");

    /** A chain of one of these becomes one call, so that its length does not count as depth. */
    private static final Map<Class<?>, String> CHAINS =
            Map.of(AndExpression.class, "AND", OrExpression.class, "OR", Concat.class, "||");

    private final SqlText text;
    private int depth;

    SyntaxReader(SqlText text) {
        this.text = text;
    }

    /** The parser notes no place for some expressions. Those take it from their parts, or else from {@code around}. */
    Syntax read(Expression expression, Span around) {
        Span span = text.spanOf(expression, around);
        if (++depth > MAX_DEPTH) {
            throw span.fault("the expression is more than " + MAX_DEPTH + " operations deep.");
        }
        Syntax syntax =
                Objects.requireNonNullElseGet(Constants.read(expression, span), () -> compound(expression, span));
        depth--;
        return syntax;
    }

    private Syntax compound(Expression expression, Span span) {
        if (expression instanceof Column column) {
            return column(column, span);
        } else if (expression instanceof Function function) {
            return function(function, span);
        } else if (expression instanceof BinaryExpression binary) {
            return binary(binary, span);
        } else if (expression instanceof ParenthesedExpressionList<?> list && list.size() == 1) {
            return read(list.get(0), span);
        } else if (expression instanceof CastExpression cast
                && cast.getFormat() == null
                && cast.getColDataType() != null) {
            return cast(read(cast.getLeftExpression(), span), cast, span);
        } else if (expression instanceof CaseExpression choice) {
            return choice(choice, span);
        } else if (expression instanceof NotExpression not) {
            return operator("NOT", span, not.getExpression());
        } else if (expression instanceof SignedExpression signed && signed.getSign() != '~') {
            return apply(String.valueOf(signed.getSign()), span, signed.getExpression());
        } else if (expression instanceof IsNullExpression test) {
            return negated(test.isNot() || test.isUseNotNull(), operator("IS NULL", span, test.getLeftExpression()));
        } else if (expression instanceof IsBooleanExpression test) {
            return negated(
                    test.isNot(), operator(test.isTrue() ? "IS TRUE" : "IS FALSE", span, test.getLeftExpression()));
        } else if (expression instanceof Between range && !range.isUsingSymmetric()) {
            return negated(
                    range.isNot(),
                    operator(
                            "BETWEEN",
                            span,
                            range.getLeftExpression(),
                            range.getBetweenExpressionStart(),
                            range.getBetweenExpressionEnd()));
        } else if (expression instanceof InExpression in && in.getRightExpression() instanceof ExpressionList<?> list) {
            List<Syntax> arguments = readAll(List.of(in.getLeftExpression()), span);
            arguments.addAll(readAll(list, span));
            return negated(in.isNot(), new Syntax.Apply("IN", arguments, span));
        }
        return special(expression, span);
    }

    /** The forms that are functions with a syntax of their own. */
    private Syntax special(Expression expression, Span span) {
        if (expression instanceof RowGetExpression get) {
            return new Syntax.Field(read(get.getExpression(), span), Names.unquote(get.getColumnName()), span);
        } else if (expression instanceof ArrayExpression item && item.getIndexExpression() != null) {
            return apply("[]", span, item.getObjExpression(), item.getIndexExpression());
        } else if (expression instanceof ArrayConstructor array && array.getDataType() == null) {
            return new Syntax.Apply("ARRAY", readAll(array.getExpressions(), span), span);
        } else if (expression instanceof StructType row && row.getParameters() == null && row.getArguments() != null) {
            List<Syntax> arguments = new ArrayList<>();
            for (SelectItem<?> field : row.getArguments()) {
                arguments.add(Constants.text(text.nameOf(field), span));
                arguments.add(read(field.getExpression(), span));
            }
            return new Syntax.Apply("NAMED_STRUCT", arguments, span);
        } else if (expression instanceof DateUnitExpression
                || (expression instanceof TimeKeyExpression key
                        && key.getStringValue().equalsIgnoreCase("CURRENT"))) {
            // Words such as "year" are no more than a column's name where a value stands.
            String word = expression.toString();
            return new Syntax.Name(
                    List.of(span.text().equalsIgnoreCase(word) ? span.text() : word.toLowerCase(Locale.ROOT)), span);
        } else if (expression instanceof TimeKeyExpression now) {
            return apply(
                    now.getStringValue()
                            .replace("()", "")
                            .strip()
                            .replace(' ', '_')
                            .toUpperCase(Locale.ROOT),
                    span);
        } else if (expression instanceof ExtractExpression part) {
            Syntax field = Constants.text(Names.unquote(part.getName()), span);
            return new Syntax.Apply("EXTRACT", List.of(field, read(part.getExpression(), span)), span);
        } else if (expression instanceof TimezoneExpression zoned
                && zoned.getTimezoneExpressions().size() == 1) {
            return apply(
                    "AT TIME ZONE",
                    span,
                    zoned.getLeftExpression(),
                    zoned.getTimezoneExpressions().get(0));
        } else if (expression instanceof TrimFunction trim) {
            return trim(trim, span);

        } else if (expression instanceof JsonFunction json && isPlainJsonValue(json)) {
            return apply("JSON_VALUE", span, json.getInputExpression().getExpression(), json.getJsonPathExpression());
        } else if (expression instanceof AllColumns all && all.toString().equals("*")) {
            return new Syntax.Star(span);
        }
        throw unsupported(expression, span);
    }

    private static SqlException unsupported(Expression expression, Span span) {
        String what = expression instanceof Select
                        || expression instanceof InExpression
                        || expression instanceof ExistsExpression
                ? "subqueries"
                : expression instanceof AnalyticExpression
                        ? "OVER or FILTER after a function"
                        : "such expression. If a word in it is a name, put that in backticks";
        return span.fault("Rhumb's SQL has no " + what + ".");
    }

    private Syntax column(Column column, Span span) {
        List<String> parts = Names.partsOf(column.getTable());
        parts.add(Names.unquote(column.getColumnName()));
        return subscripted(new Syntax.Name(parts, span), column, span);
    }

    private Syntax subscripted(Syntax value, Column column, Span span) {
        if (column.getArrayConstructor() == null) {
            return value;
        }
        List<Syntax> arguments = readAll(column.getArrayConstructor().getExpressions(), span);
        arguments.add(0, value);
        return new Syntax.Apply("[]", arguments, span);
    }

    private Syntax function(Function function, Span span) {
        boolean decorated = Stream.<@Nullable Object>of(
                        function.getOrderByElements(),
                        function.getKeep(),
                        function.getLimit(),
                        function.getHavingClause(),
                        function.getNullHandling(),
                        function.getChainedParameters(),
                        function.getExtraKeyword(),
                        function.getKeywordArguments())
                .anyMatch(part -> part != null && !(part instanceof List<?> list && list.isEmpty()));
        if (decorated || (function.getAttribute() != null && function.getAttributeColumn() == null)) {
            throw unsupported(function, span);
        }
        ExpressionList<?> parameters =
                function.getNamedParameters() != null ? function.getNamedParameters() : function.getParameters();
        Syntax value = new Syntax.Apply(
                function.getName().toUpperCase(Locale.ROOT),
                parameters == null ? List.of() : readAll(parameters, span),
                function.isDistinct() || function.isUnique(),
                span);
        Column path = function.getAttributeColumn();
        if (path == null) {
            return value;
        }
        for (String field : Names.partsOf(path.getTable())) {
            value = new Syntax.Field(value, field, span);
        }
        return subscripted(new Syntax.Field(value, Names.unquote(path.getColumnName()), span), path, span);
    }

    private Syntax binary(BinaryExpression binary, Span span) {
        Expression left = binary.getLeftExpression();
        Expression right = binary.getRightExpression();
        String chain = CHAINS.get(binary.getClass());
        // The parser keeps the spelling of != and of "> =".
        String name = binary instanceof NotEqualsTo
                ? "<>"
                : binary.getStringExpression().replaceAll("\\s", "");
        if (chain != null) {
            Deque<Expression> operands = new ArrayDeque<>(List.of(right));
            while (left.getClass() == binary.getClass()) {
                operands.addFirst(((BinaryExpression) left).getRightExpression());
                left = ((BinaryExpression) left).getLeftExpression();
            }
            operands.addFirst(left);
            return operator(chain, span, operands.toArray(Expression[]::new));
        } else if (right instanceof IntervalExpression interval && (name.equals("+") || name.equals("-"))) {
            return shifted(read(left, span), name, interval, text.spanOf(interval, span));
        } else if (BINARY.contains(name)) {
            return operator(name, span, left, right);
        } else if (binary instanceof IsDistinctExpression test) {
            return negated(!test.isNot(), operator("<=>", span, left, right));
        } else if (binary instanceof LikeExpression like) {
            return negated(like.isNot(), like(like, span));
        }
        throw span.fault("Rhumb's SQL has no operator " + binary.getStringExpression() + ".");
    }

    private Syntax like(LikeExpression like, Span span) {
        String keyword = like.getLikeKeyWord().name();
        String name = switch (keyword) {
            case "LIKE", "ILIKE" -> keyword;
            case "REGEXP", "RLIKE" -> "REGEXP_LIKE";
            default -> throw unsupported(like, span);
        };
        return like.getEscape() == null
                ? apply(name, span, like.getLeftExpression(), like.getRightExpression())
                : apply(name, span, like.getLeftExpression(), like.getRightExpression(), like.getEscape());
    }

    private Syntax shifted(Syntax moment, String sign, IntervalExpression interval, Span span) {
        IntervalQualifier qualifier = interval.getIntervalQualifier();
        String unit = qualifier == null ? interval.getIntervalType() : qualifier.getLeadingField();
        if (unit == null || (qualifier != null && qualifier.getTrailingField() != null)) {
            throw span.fault(
                    "write an interval as a number and one unit: INTERVAL 3 DAY. DATEADD takes a number that is computed.");
        }
        Syntax count = interval.getExpression() != null
                ? read(interval.getExpression(), span)
                : Constants.number(Names.unquote(interval.getParameter()), span);
        Syntax signed = new Syntax.Apply(sign, List.of(count), span);
        return new Syntax.Apply(
                "DATEADD",
                List.of(moment, signed, Constants.text(unit, span)),
                moment.span().through(span));
    }

    private static Syntax cast(Syntax value, CastExpression cast, Span span) {
        if (cast.getColDataType().toString().startsWith("->")) {
            if (!cast.getColDataType().getArrayData().isEmpty()) {
                throw span.fault("put the position into the path, as in ->'$.tags[0]'.");
            }
            return arrow(value, cast.getColDataType().getDataType(), span);
        }
        boolean orNull = "TRY_CAST".equalsIgnoreCase(cast.keyword) || "SAFE_CAST".equalsIgnoreCase(cast.keyword);
        return new Syntax.Cast(value, SqlText.typeOf(cast.getColDataType(), span), orNull, span);
    }

    /** CASE takes conditions and results in turn, then the ELSE. CASE OF has the value to look for before them. */
    private Syntax choice(CaseExpression choice, Span span) {
        List<Syntax> arguments = new ArrayList<>();
        if (choice.getSwitchExpression() != null) {
            arguments.add(read(choice.getSwitchExpression(), span));
        }
        for (WhenClause clause : choice.getWhenClauses()) {
            arguments.addAll(readAll(List.of(clause.getWhenExpression(), clause.getThenExpression()), span));
        }
        Expression otherwise = choice.getElseExpression();
        arguments.add(otherwise == null ? new Syntax.Literal(null, ValueType.NULL, span) : read(otherwise, span));
        return new Syntax.Apply(choice.getSwitchExpression() == null ? "CASE" : "CASE OF", arguments, span);
    }

    private Syntax trim(TrimFunction trim, Span span) {
        String name = trim.getTrimSpecification() == TrimFunction.TrimSpecification.LEADING
                ? "LTRIM"
                : trim.getTrimSpecification() == TrimFunction.TrimSpecification.TRAILING ? "RTRIM" : "TRIM";
        List<Expression> arguments = new ArrayList<>();
        Stream.of(trim.getExpression(), trim.getFromExpression())
                .filter(Objects::nonNull)
                .forEach(arguments::add);
        if (trim.isUsingFromKeyword()) {
            Collections.reverse(arguments);
        }
        return new Syntax.Apply(name, readAll(arguments, span), span);
    }

    /** See {@link Tokens} for why an arrow comes as a cast. */
    private static Syntax arrow(Syntax document, String arrowAndPath, Span span) {
        String arrow = arrowAndPath.startsWith("->>") ? "->>" : "->";
        String path = arrowAndPath.substring(arrow.length());
        Syntax step = path.startsWith("'") ? Constants.text(Names.unquote(path), span) : Constants.number(path, span);
        return new Syntax.Apply(arrow, List.of(document, step), span);
    }

    private static boolean isPlainJsonValue(JsonFunction json) {
        return json.getType() == JsonFunctionType.VALUE
                && json.getReturningType() == null
                && json.getOnEmptyBehavior() == null
                && json.getOnErrorBehavior() == null
                && json.getPassingExpressions().isEmpty();
    }

    private static Syntax negated(boolean not, Syntax test) {
        return not ? new Syntax.Apply("NOT", List.of(test), test.span()) : test;
    }

    private Syntax apply(String name, Span span, Expression... arguments) {
        return new Syntax.Apply(name, readAll(List.of(arguments), span), span);
    }

    /** An operator stands where its operands do. */
    private Syntax operator(String name, Span around, Expression... operands) {
        List<Syntax> arguments = readAll(List.of(operands), around);
        Span first = text.spanOf(operands[0], arguments.get(0).span());
        Span last = text.spanOf(
                operands[operands.length - 1],
                arguments.get(operands.length - 1).span());
        return new Syntax.Apply(name, arguments, first.through(last));
    }

    private List<Syntax> readAll(List<? extends Expression> expressions, Span around) {
        List<Syntax> all = new ArrayList<>();
        for (Expression expression : expressions) {
            all.add(read(expression, around));
        }
        return all;
    }
}
