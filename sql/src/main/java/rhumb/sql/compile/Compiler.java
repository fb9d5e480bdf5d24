package rhumb.sql.compile;

import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.SqlType;
import rhumb.sql.expression.Call;
import rhumb.sql.expression.Coercion;
import rhumb.sql.expression.Fields;
import rhumb.sql.expression.SqlFunction;
import rhumb.sql.expression.Typed;
import rhumb.sql.function.Functions;
import rhumb.sql.syntax.Syntax;
import rhumb.sql.type.CastRule;
import rhumb.sql.type.ValueType;

/** Checks an expression's types, and makes the closures that compute it. Whatever is constant is computed here. */
public final class Compiler {
    private Compiler() {}

    public static Typed compile(Syntax syntax, Scope scope) {
        Optional<Typed> replacement = scope.replace(syntax);
        if (replacement.isPresent()) {
            return replacement.get();
        } else if (syntax instanceof Syntax.Literal literal) {
            return Typed.constant(literal.type(), literal.value());
        } else if (syntax instanceof Syntax.Name name) {
            return scope.resolve(name);
        } else if (syntax instanceof Syntax.Apply apply) {
            return call(apply, scope);
        } else if (syntax instanceof Syntax.Field field) {
            return Fields.read(compile(field.value(), scope), field.name(), field.span());
        } else if (syntax instanceof Syntax.Cast cast) {
            Typed value = compile(cast.value(), scope);
            return cast.orNull()
                    ? Coercion.orNull(cast.type(), value, cast.span())
                    : Coercion.to(cast.type(), value, CastRule.EXPLICIT, cast.span());
        }
        throw syntax.span().fault("* is not a value.");
    }

    /** Compiles what must be a BOOLEAN, such as a WHERE. */
    public static Typed condition(Syntax syntax, Scope scope) {
        Typed condition = compile(syntax, scope);
        if (!condition.isConstant() && !condition.type().is(SqlType.BOOLEAN)) {
            throw syntax.span().fault("a condition must be true or false, and this is " + condition.type() + ".");
        }
        return Coercion.to(ValueType.BOOLEAN, condition, CastRule.IMPLICIT, syntax.span());
    }

    /** Whether this is a call, such as NOW() or RAND(), that may give one row different values. */
    public static boolean isUnrepeatableCall(Syntax syntax) {
        return syntax instanceof Syntax.Apply apply
                && Functions.named(apply.name())
                        .filter(function -> !function.repeatable())
                        .isPresent();
    }

    private static Typed call(Syntax.Apply apply, Scope scope) {
        SqlFunction function =
                Functions.named(apply.name()).orElseThrow(() -> apply.span().fault(Functions.missing(apply.name())));
        if (apply.distinct()) {
            throw apply.span().fault("DISTINCT belongs in an aggregate, and " + apply.name() + " is not one.");
        }
        if (!function.takes(apply.arguments().size())) {
            throw apply.span()
                    .fault("the number of arguments is wrong. Write " + apply.name() + "(" + function.parameters()
                            + ").");
        }
        List<Typed> arguments = new ArrayList<>();
        for (Syntax argument : apply.arguments()) {
            arguments.add(compile(argument, scope));
        }
        try {
            Typed result = function.binder().apply(new Call(apply, arguments));
            return function.repeatable() && arguments.stream().allMatch(Typed::isConstant) ? result.folded() : result;
        } catch (RefusedValueException | ArithmeticException | DateTimeException e) {
            throw Call.fault(apply.span(), e);
        }
    }
}
