package rhumb.sql.query;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rhumb.core.table.Column;
import rhumb.sql.compile.Scope;
import rhumb.sql.compile.TableScope;
import rhumb.sql.expression.Typed;
import rhumb.sql.syntax.Syntax;

/** The rows of a FROM clause, and the meaning of names in them. Of a table, only the columns that get resolved are read. */
final class Input implements Scope {
    private final List<Column> columns;
    private final TableScope scope;
    private final Rows rows;

    Input(Query.From from, List<Column> columns, Rows rows) {
        List<String> given = from.columnNames();
        if (given.size() > columns.size()) {
            throw from.source()
                    .span()
                    .fault("the alias names " + given.size() + " columns, and there are " + columns.size() + ".");
        }
        List<Column> renamed = new ArrayList<>(columns);
        for (int i = 0; i < given.size(); i++) {
            renamed.set(i, columns.get(i).withName(given.get(i)));
        }
        this.columns = columns;
        this.scope = new TableScope(renamed, from.qualifiers());
        this.rows = rows;
    }

    @Override
    public Typed resolve(Syntax.Name name) {
        return rows instanceof TableScan scan ? scope.resolve(name, scan::select) : scope.resolve(name);
    }

    /** The column, under its table's own name for it, that an expression is. */
    Optional<Column> columnOf(Syntax syntax) {
        return syntax instanceof Syntax.Name name
                ? scope.locate(name)
                        .filter(reference -> reference.fields().isEmpty())
                        .map(reference -> columns.get(reference.column()))
                : Optional.empty();
    }

    TableScope scope() {
        return scope;
    }

    Rows rows() {
        return rows;
    }
}
