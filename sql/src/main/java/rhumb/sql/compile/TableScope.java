package rhumb.sql.compile;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import rhumb.core.table.Column;
import rhumb.spi.error.Spelling;
import rhumb.sql.expression.Fields;
import rhumb.sql.expression.Typed;
import rhumb.sql.syntax.Names;
import rhumb.sql.syntax.Syntax;
import rhumb.sql.type.ValueType;

/** The columns of one row. A name matches exactly or, failing that, in any letter case. */
public final class TableScope implements Scope {
    private static final int MOST_NAMES_SHOWN = 30;

    /** What a name reads: the column at a position, and then these fields of it. */
    public record Reference(int column, List<String> fields) {}

    private final List<Column> columns;
    private final List<String> names;
    private final List<String> qualifiers;

    /** The qualifiers may stand before a column: the table's alias, its name, {@code database.table}. */
    public TableScope(List<Column> columns, List<String> qualifiers) {
        this.columns = List.copyOf(columns);
        this.names = columns.stream().map(Column::name).toList();
        this.qualifiers = List.copyOf(qualifiers);
    }

    public List<String> names() {
        return names;
    }

    @Override
    public Typed resolve(Syntax.Name name) {
        return resolve(name, IntUnaryOperator.identity());
    }

    /** For rows that hold each column at the position that the function gives. */
    public Typed resolve(Syntax.Name name, IntUnaryOperator positions) {
        Reference reference = locate(name).orElseThrow(() -> name.span().fault(missing(name)));
        Column column = columns.get(reference.column());
        Typed value = Typed.column(positions.applyAsInt(reference.column()), ValueType.of(column), column.nullable());
        for (String field : reference.fields()) {
            value = Fields.read(value, field, name.span());
        }
        return value;
    }

    /** Empty for a name that is no column's. */
    public Optional<Reference> locate(Syntax.Name name) {
        List<String> parts = name.parts();
        for (int at = parts.size() - 1; at >= 0; at--) {
            if (at > 0 && !isQualifier(parts.subList(0, at))) {
                continue;
            }
            int[] found = Names.find(parts.get(at), names);
            if (found.length > 1) {
                throw name.span().fault("more than one column is named \"" + parts.get(at) + "\" in some letter case.");
            } else if (found.length == 1) {
                return Optional.of(new Reference(found[0], parts.subList(at + 1, parts.size())));
            }
        }
        return Optional.empty();
    }

    public boolean isQualifier(List<String> parts) {
        return Names.find(String.join(".", parts), qualifiers).length > 0;
    }

    /** Whether two expressions are one, apart from how they spell and qualify their names. */
    public boolean same(Syntax left, Syntax right) {
        if (left instanceof Syntax.Name a && right instanceof Syntax.Name b) {
            return locate(a).isPresent() && locate(a).equals(locate(b));
        }
        List<Syntax> lefts = left.children();
        List<Syntax> rights = right.children();
        return sameOperation(left, right)
                && lefts.size() == rights.size()
                && IntStream.range(0, lefts.size()).allMatch(i -> same(lefts.get(i), rights.get(i)));
    }

    private static boolean sameOperation(Syntax left, Syntax right) {
        if (left instanceof Syntax.Literal a && right instanceof Syntax.Literal b) {
            return Objects.deepEquals(a.value(), b.value());
        } else if (left instanceof Syntax.Apply a && right instanceof Syntax.Apply b) {
            return a.name().equals(b.name()) && a.distinct() == b.distinct();
        } else if (left instanceof Syntax.Cast a && right instanceof Syntax.Cast b) {
            return a.type().equals(b.type()) && a.orNull() == b.orNull();
        } else if (left instanceof Syntax.Field a && right instanceof Syntax.Field b) {
            return a.name().equals(b.name());
        }
        return left instanceof Syntax.Star && right instanceof Syntax.Star;
    }

    private String missing(Syntax.Name name) {
        List<String> parts = name.parts();
        String known = String.join(", ", names.subList(0, Math.min(names.size(), MOST_NAMES_SHOWN)));
        return "there is no column \"" + String.join(".", parts) + "\"."
                + Spelling.didYouMean(parts.get(parts.size() - 1), names)
                + (name.span().text().startsWith("\"") ? " A text goes in single quotes." : "")
                + (names.isEmpty()
                        ? ""
                        : "\n  The columns are " + known + (names.size() > MOST_NAMES_SHOWN ? ", ..." : "."));
    }
}
