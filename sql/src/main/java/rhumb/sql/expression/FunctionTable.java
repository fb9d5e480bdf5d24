package rhumb.sql.expression;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Gathers functions and operators by name. The manual describes each, and a test holds its signatures to these. */
public final class FunctionTable {
    private final Map<String, SqlFunction> byName = new HashMap<>();
    private final List<SqlFunction> functions = new ArrayList<>();

    /** The signature has the names with {@code |} between them: {@code SUBSTRING|SUBSTR(text, start[, count])}. */
    public void add(String signature, Function<Call, Typed> binder) {
        add(signature, true, binder);
    }

    /** A function that reads a clock or throws dice. It is never folded. */
    public void addUnrepeatable(String signature, Function<Call, Typed> binder) {
        add(signature, false, binder);
    }

    public void addOperator(String symbol, String parameters, Function<Call, Typed> binder) {
        byName.put(symbol, new SqlFunction(List.of(symbol), parameters, true, binder));
    }

    /** Takes a name in upper case. */
    public Optional<SqlFunction> named(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** Without the operators. */
    public List<SqlFunction> functions() {
        return List.copyOf(functions);
    }

    private void add(String signature, boolean repeatable, Function<Call, Typed> binder) {
        String[] parts = signature.split("[()]", -1);
        SqlFunction function = new SqlFunction(List.of(parts[0].split("\\|", -1)), parts[1], repeatable, binder);
        function.names().forEach(name -> byName.put(name.toUpperCase(Locale.ROOT), function));
        functions.add(function);
    }
}
