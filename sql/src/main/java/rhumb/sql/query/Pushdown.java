package rhumb.sql.query;

import static rhumb.spi.scan.Condition.Operator.EQUAL;
import static rhumb.spi.scan.Condition.Operator.GREATER;
import static rhumb.spi.scan.Condition.Operator.GREATER_OR_EQUAL;
import static rhumb.spi.scan.Condition.Operator.LESS;
import static rhumb.spi.scan.Condition.Operator.LESS_OR_EQUAL;
import static rhumb.spi.scan.Condition.Operator.NOT_EQUAL;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rhumb.core.event.Values;
import rhumb.core.geometry.Geometry;
import rhumb.core.table.Column;
import rhumb.core.type.SqlType;
import rhumb.spi.scan.Condition;
import rhumb.spi.scan.Condition.Operator;
import rhumb.sql.compile.Compiler;
import rhumb.sql.expression.Coercion;
import rhumb.sql.expression.Typed;
import rhumb.sql.spatial.BoxFunctions;
import rhumb.sql.syntax.Syntax;
import rhumb.sql.type.CastRule;
import rhumb.sql.type.Comparisons;
import rhumb.sql.type.ValueType;

/**
 * Finds conditions that every row of a WHERE meets, for a scan to skip by. No conditions is always a right answer, as the
 * WHERE is still tested on each row.
 */
record Pushdown(Input input) {
    /** What a comparison's symbol says of its left operand and of its right, when it is true and when it is false. */
    private record Meaning(String symbol, Operator left, Operator right, Operator notLeft, Operator notRight) {}

    private static final List<Meaning> MEANINGS = List.of(
            new Meaning("=", EQUAL, EQUAL, NOT_EQUAL, NOT_EQUAL),
            new Meaning("<>", NOT_EQUAL, NOT_EQUAL, EQUAL, EQUAL),
            new Meaning("<", LESS, GREATER, GREATER_OR_EQUAL, LESS_OR_EQUAL),
            new Meaning("<=", LESS_OR_EQUAL, GREATER_OR_EQUAL, GREATER, LESS),
            new Meaning(">", GREATER, LESS, LESS_OR_EQUAL, GREATER_OR_EQUAL),
            new Meaning(">=", GREATER_OR_EQUAL, LESS_OR_EQUAL, LESS, GREATER));

    /** Below this, no two integers are one DOUBLE. */
    private static final double EXACT_INTEGERS = 0x1p53;

    /** Takes a WHERE that has compiled. */
    List<Condition> conditionsOf(Syntax where) {
        return conditions(where, true);
    }

    /** What a row meets when the test has that outcome, and so is not null. */
    private List<Condition> conditions(Syntax test, boolean outcome) {
        if (!(test instanceof Syntax.Apply call)) {
            return input.columnOf(test).stream()
                    .<Condition>map(column -> new Condition.Comparison(column.name(), EQUAL, outcome))
                    .toList();
        }
        List<Syntax> arguments = call.arguments();
        return switch (call.name()) {
            case "NOT" -> conditions(arguments.get(0), !outcome);
            case "IS TRUE" -> outcome ? conditions(arguments.get(0), true) : List.of();
            case "AND" -> junction(arguments.stream(), false, outcome);
            case "OR" -> junction(arguments.stream(), true, outcome);
            case "IN" -> junction(arguments.stream().skip(1).map(value -> with(call, "=", value)), true, outcome);
            case "BETWEEN" ->
                junction(
                        Stream.of(with(call, ">=", arguments.get(1)), with(call, "<=", arguments.get(2))),
                        false,
                        outcome);
            case "IS NULL" ->
                input.columnOf(arguments.get(0)).stream()
                        .<Condition>map(column ->
                                outcome ? new Condition.IsNull(column.name()) : new Condition.IsNotNull(column.name()))
                        .toList();
            case "ST_BOXESINTERSECT", "ST_INTERSECTS", "ST_CONTAINS" ->
                outcome
                        ? box(arguments.get(0), arguments.get(1))
                                .or(() -> box(arguments.get(1), arguments.get(0)))
                                .stream()
                                .toList()
                        : List.of();
            default ->
                MEANINGS.stream()
                        .filter(meaning -> meaning.symbol().equals(call.name()))
                        .flatMap(meaning -> comparison(meaning, arguments, outcome).stream())
                        .toList();
        };
    }

    private static Syntax with(Syntax.Apply call, String operator, Syntax right) {
        return new Syntax.Apply(operator, List.of(call.arguments().get(0), right), call.span());
    }

    /** One operand decides an OR by being true, and an AND by being false. Otherwise all have the whole's outcome. */
    private List<Condition> junction(Stream<Syntax> operands, boolean decisive, boolean outcome) {
        List<List<Condition>> each =
                operands.map(test -> conditions(test, outcome)).toList();
        if (outcome != decisive) {
            return each.stream().flatMap(List::stream).toList();
        }
        return each.stream().anyMatch(List::isEmpty) ? List.of() : List.of(new Condition.AnyOf(each));
    }

    private List<Condition> comparison(Meaning meaning, List<Syntax> sides, boolean outcome) {
        return comparison(sides.get(0), outcome ? meaning.left() : meaning.notLeft(), sides.get(1))
                .or(() -> comparison(sides.get(1), outcome ? meaning.right() : meaning.notRight(), sides.get(0)))
                .stream()
                .toList();
    }

    private Optional<Condition> comparison(Syntax name, Operator operator, Syntax constant) {
        return input.columnOf(name)
                .flatMap(column -> valueOf(constant, ValueType.of(column))
                        .map(value -> new Condition.Comparison(column.name(), operator, value)));
    }

    /** The constant in the column's own type, where the column compares with the one just as with the other. */
    private Optional<Object> valueOf(Syntax syntax, ValueType type) {
        Typed constant = Compiler.compile(syntax, input);
        if (!constant.isConstant()
                || Comparisons.order(type).isEmpty()
                || CastRule.between(constant.type(), type) == CastRule.NEVER) {
            return Optional.empty();
        }
        if (constant.type().isFloating()
                && !type.isFloating()
                && !(type.isInteger()
                        && constant.value() instanceof Number number
                        && Math.abs(number.doubleValue()) < EXACT_INTEGERS)) {
            return Optional.empty();
        }
        Typed converted = Coercion.orNull(type, constant, syntax.span());
        Syntax same = new Syntax.Apply(
                "=", List.of(new Syntax.Literal(converted.value(), type, syntax.span()), syntax), syntax.span());
        return Boolean.TRUE.equals(Compiler.compile(same, input).value())
                ? Optional.ofNullable(converted.value())
                : Optional.empty();
    }

    private Optional<Condition> box(Syntax tested, Syntax syntax) {
        Syntax name = tested instanceof Syntax.Apply call && call.name().equals("ST_BOX2D")
                ? call.arguments().get(0)
                : tested;
        Column column = input.columnOf(name)
                .filter(found -> found.type().sqlType().isSpatial())
                .orElse(null);
        if (column == null) {
            return Optional.empty();
        }
        Typed constant = Compiler.compile(syntax, input);
        // Skipping must not hide the fault of two shapes' SRIDs, which a type with ANY shows only in a row.
        if (!constant.isConstant()
                || (tested instanceof Syntax.Name
                        && constant.value() instanceof Geometry shape
                        && column.srid().orElse(-1) != shape.srid())) {
            return Optional.empty();
        }
        boolean onGlobe = constant.isOnGlobe() || column.type().sqlType() == SqlType.GEOGRAPHY;
        return Optional.ofNullable(BoxFunctions.boxOf(constant))
                .map(box ->
                        new Condition.BoxIntersects(column.name(), onGlobe ? box.withBothSidesOfAntimeridian() : box));
    }

    /** Conditions as EXPLAIN shows them. */
    static String describe(List<Condition> conditions) {
        return conditions.stream().map(Pushdown::describe).collect(Collectors.joining(" AND "));
    }

    private static String describe(Condition condition) {
        if (condition instanceof Condition.Comparison test) {
            String symbol = MEANINGS.stream()
                    .filter(meaning -> meaning.left() == test.operator())
                    .findFirst()
                    .orElseThrow()
                    .symbol();
            return test.column() + " " + symbol + " " + Values.describe(test.value());
        } else if (condition instanceof Condition.IsNull test) {
            return test.column() + " IS NULL";
        } else if (condition instanceof Condition.IsNotNull test) {
            return test.column() + " IS NOT NULL";
        } else if (condition instanceof Condition.BoxIntersects test) {
            return test.column() + " meets box " + BoxFunctions.asValue(test.box());
        }
        return ((Condition.AnyOf) condition)
                .alternatives().stream().map(Pushdown::describe).collect(Collectors.joining(" OR ", "(", ")"));
    }
}
