package rhumb.sql.query;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rhumb.spi.scan.ScannableTable;
import rhumb.sql.compile.Compiler;
import rhumb.sql.compile.Scope;
import rhumb.sql.expression.Coercion;
import rhumb.sql.expression.Typed;
import rhumb.sql.syntax.Span;
import rhumb.sql.syntax.Syntax;
import rhumb.sql.type.CastRule;
import rhumb.sql.type.ValueType;

/** Plans the queries of one statement, and owns the scans that they open. */
final class Execution implements AutoCloseable {
    private static final @Nullable Object[] NO_COLUMNS = {};

    private final Tables tables;
    private final Skipping skipping;
    private final List<TableScan> scans = new ArrayList<>();

    Execution(Tables tables, Skipping skipping) {
        this.tables = tables;
        this.skipping = skipping;
    }

    Relation plan(Query query) {
        if (query instanceof Query.Selection selection) {
            return new SelectionPlanner(selection, open(selection.from()), skipping).plan();
        } else if (query instanceof Query.UnionAll union) {
            return union(union);
        }
        List<List<Typed>> rows = compile((Query.ValueRows) query);
        List<Typed> common = commonColumns(rows, query.span());
        List<String> names = IntStream.rangeClosed(1, common.size())
                .mapToObj(number -> "column" + number)
                .toList();
        return Relation.of(names, common, literalRows(rows.stream().map(row -> converted(row, common, query.span()))));
    }

    static List<List<Typed>> compile(Query.ValueRows values) {
        return values.rows().stream()
                .map(row -> row.stream()
                        .map((Syntax value) -> Compiler.compile(value, Scope.EMPTY))
                        .toList())
                .toList();
    }

    static Rows literalRows(Stream<List<Typed>> rows) {
        return Rows.concat(rows.map(row ->
                        Rows.of(Collections.singleton(NO_COLUMNS).iterator()).project(row))
                .toList());
    }

    List<TableScan> scans() {
        return scans;
    }

    @Override
    public void close() {
        scans.forEach(TableScan::close);
    }

    private Input open(Query.From from) {
        Query source = from.source();
        if (source instanceof Query.FileSource || source instanceof Query.StoredTable) {
            ScannableTable table = tables.open(source);
            TableScan scan = new TableScan(
                    source instanceof Query.FileSource file
                            ? file.path()
                            : ((Query.StoredTable) source).id().toString(),
                    table);
            scans.add(scan);
            return new Input(from, table.table().columns(), scan);
        }
        Relation relation = plan(source);
        return new Input(from, relation.columns(), relation.rows());
    }

    private Relation union(Query.UnionAll union) {
        List<Relation> parts = union.parts().stream().map(this::plan).toList();
        List<Typed> common = commonColumns(parts.stream().map(Relation::values).toList(), union.span());
        List<Rows> rows = parts.stream()
                .map(part -> part.rows().project(converted(part.values(), common, union.span())))
                .toList();
        return Relation.of(parts.get(0).names(), common, Rows.concat(rows));
    }

    /** Each column in the least common type of all the rows or queries. */
    private static List<Typed> commonColumns(List<List<Typed>> parts, Span span) {
        int width = parts.get(0).size();
        for (List<Typed> part : parts) {
            if (part.size() != width) {
                throw span.fault("the first part has " + width + " columns, and another has " + part.size() + ".");
            }
        }
        return IntStream.range(0, width)
                .mapToObj(i -> {
                    List<Typed> values = parts.stream().map(part -> part.get(i)).toList();
                    ValueType type = Coercion.commonType(values, span);
                    return Typed.column(i, type, values.stream().anyMatch(Typed::nullable));
                })
                .toList();
    }

    /** The common type is found already, so any cast to it is allowed. */
    private static List<Typed> converted(List<Typed> values, List<Typed> common, Span span) {
        return IntStream.range(0, values.size())
                .mapToObj(i -> Coercion.to(common.get(i).type(), values.get(i), CastRule.EXPLICIT, span))
                .toList();
    }
}
