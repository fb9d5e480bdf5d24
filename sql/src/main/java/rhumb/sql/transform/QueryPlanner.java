package rhumb.sql.transform;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.LateralView;
import net.sf.jsqlparser.statement.select.SelectItem;
import org.jspecify.annotations.Nullable;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.type.ArrayType;
import rhumb.core.type.SqlType;
import rhumb.sql.compile.Compiler;
import rhumb.sql.compile.TableScope;
import rhumb.sql.expression.Typed;
import rhumb.sql.syntax.Names;
import rhumb.sql.syntax.Span;
import rhumb.sql.syntax.SqlText;
import rhumb.sql.syntax.Syntax;
import rhumb.sql.type.ValueType;

/** Compiles a transform's query for one schema. */
final class QueryPlanner {
    /** The functions that give their first argument in another form, and hide nothing of it. */
    private static final Set<String> RESPELLINGS = Set.of(
            "UPPER",
            "LOWER",
            "ST_TRANSFORM",
            "ST_SETSRID",
            "ST_MAKEVALID",
            "ST_SEGMENTIZE",
            "ST_ASTEXT",
            "ST_ASGEOJSON",
            "ST_GEOMFROMTEXT",
            "ST_GEOGFROMTEXT",
            "ST_GEOMFROMGEOJSON",
            "ST_GEOGFROMGEOJSON",
            "ST_GEOMFROMWKB",
            "ST_GEOGFROMWKB");

    private final RowQuery query;
    private final SqlText text;
    private final Recipe.Stage stage;
    private final List<String> qualifiers;

    /** The table's columns, then one for each LATERAL VIEW. A column that a view replaces loses its name. */
    private final List<Column> columns;

    /** The positions that {@code *} gives. */
    private final List<Integer> visible;

    private final Set<Integer> choosers = new HashSet<>();
    private final Set<String> excluded = new HashSet<>();
    private @Nullable Span unsteadyRows;
    private TableScope scope;

    QueryPlanner(RowQuery query, CatalogTable table, Recipe.Stage stage) {
        this.query = query;
        this.stage = stage;
        text = query.text();
        qualifiers = query.qualifiers(table.name());
        columns = new ArrayList<>(table.columns());
        visible = new ArrayList<>(IntStream.range(0, columns.size()).boxed().toList());
        scope = new TableScope(columns, qualifiers);
    }

    Selection plan() {
        List<Selection.Explosion> explosions = new ArrayList<>();
        query.views().forEach(view -> explosions.add(explosion(view)));
        List<Selection.Output> outputs = new ArrayList<>();
        for (SelectItem<?> item : query.items()) {
            outputs.addAll(item.getExpression() instanceof AllColumns star ? expand(star) : List.of(output(item)));
        }
        Expression where = query.where();
        Typed condition = where == null ? null : Compiler.condition(choosingRows(text.syntaxOf(where)), scope);
        Supplier<List<Selection.Term>> terms =
                () -> where == null ? List.of() : terms(text.syntaxOf(where)).toList();
        return new Selection(outputs, explosions, condition, terms, choosers, excluded, unsteadyRows);
    }

    private Stream<Selection.Term> terms(Syntax condition) {
        if (condition instanceof Syntax.Apply call && call.name().equals("AND")) {
            return call.arguments().stream().flatMap(this::terms);
        }
        int firstElement = columns.size() - query.views().size();
        boolean readsElement = sourcesOf(condition).stream().anyMatch(source -> source >= firstElement);
        return Stream.of(new Selection.Term(
                Compiler.condition(condition, scope),
                (result, written) -> "this condition of its WHERE is " + (result == null ? "null" : "false") + ".\n"
                        + written.pointer(condition.span()),
                readsElement));
    }

    private Selection.Explosion explosion(LateralView view) {
        Syntax generator = text.syntaxOf(view.getGeneratorFunction());
        if (!(generator instanceof Syntax.Apply call
                && call.name().equals("EXPLODE")
                && call.arguments().size() == 1)) {
            throw generator.span().fault("LATERAL VIEW takes only EXPLODE(array).");
        }
        Typed array = Compiler.compile(choosingRows(call.arguments().get(0)), scope);
        if (!(array.type().dataType() instanceof ArrayType type)) {
            throw call.arguments().get(0).span().fault("EXPLODE needs an ARRAY, and this is " + array.type() + ".");
        }
        String name = Names.unquote(view.getColumnAlias().getName());
        int[] namesakes = Names.find(name, scope.names());
        if (namesakes.length == 0) {
            visible.add(columns.size());
        } else {
            name = columns.get(namesakes[0]).name();
            columns.set(namesakes[0], columns.get(namesakes[0]).withName(""));
            visible.set(visible.indexOf(namesakes[0]), columns.size());
        }
        columns.add(array.type().toColumn(name, true).withType(type.element()));
        if (view.getTableAlias() != null) {
            qualifiers.add(Names.unquote(view.getTableAlias().getName()));
        }
        scope = new TableScope(columns, qualifiers);
        return new Selection.Explosion(array, view.isUsingOuter());
    }

    private List<Selection.Output> expand(AllColumns star) {
        if (star instanceof AllTableColumns qualified && !scope.isQualifier(Names.partsOf(qualified.getTable()))) {
            throw text.spanOf(star).fault("there is no table \"" + qualified.getTable() + "\" in this query.");
        }
        List<String> names =
                visible.stream().map(index -> columns.get(index).name()).toList();
        List<Selection.Output> outputs = new ArrayList<>();
        visible.forEach(index -> outputs.add(
                Selection.Output.copy(columns, index, columns.get(index).name())));
        for (SelectItem<?> replacement :
                Objects.requireNonNullElse(star.getReplaceExpressions(), List.<SelectItem<?>>of())) {
            outputs.set(ColumnNames.indexOf(text.nameOf(replacement), names), output(replacement));
        }
        if (star.getExceptColumns() != null) {
            List<String> listed = star.getExceptColumns().stream()
                    .map(column -> Names.unquote(column.getColumnName()))
                    .toList();
            Set<String> left = ColumnNames.excluded(listed, names, stage);
            outputs.removeIf(output -> left.contains(output.column().name()));
            excluded.addAll(left);
        }
        return outputs;
    }

    private Selection.Output output(SelectItem<?> item) {
        Syntax syntax = text.syntaxOf(item.getExpression());
        Typed value = Compiler.compile(syntax, scope);
        String name = text.nameOf(item);
        int source = value.column().orElse(-1);
        if (source >= 0 && ValueType.of(columns.get(source)).equals(value.type())) {
            return Selection.Output.copy(columns, source, name);
        }
        Column column = value.type().toColumn(name, value.nullable());
        return new Selection.Output(
                unrepeatablePart(syntax).isPresent() ? column.withOption(Selection.UNREPEATABLE, true) : column,
                value,
                sourcesOf(syntax),
                revealedBy(syntax));
    }

    private int revealedBy(Syntax syntax) {
        if (syntax instanceof Syntax.Name name) {
            return scope.locate(name)
                    .filter(reference -> reference.fields().isEmpty())
                    .map(TableScope.Reference::column)
                    .orElse(-1);
        } else if (syntax instanceof Syntax.Cast cast && !cast.orNull()) {
            boolean coarsens = (cast.type().isTemporal() || cast.type().is(SqlType.BOOLEAN))
                    && !Compiler.compile(cast.value(), scope).type().is(SqlType.STRING);
            return coarsens ? -1 : revealedBy(cast.value());
        }
        return syntax instanceof Syntax.Apply call && RESPELLINGS.contains(call.name())
                ? revealedBy(call.arguments().get(0))
                : -1;
    }

    private Syntax choosingRows(Syntax syntax) {
        unrepeatablePart(syntax).ifPresent(part -> unsteadyRows = part);
        choosers.addAll(sourcesOf(syntax));
        return syntax;
    }

    private Set<Integer> sourcesOf(Syntax syntax) {
        Set<Integer> sources = new HashSet<>();
        if (syntax instanceof Syntax.Name name) {
            scope.locate(name).ifPresent(reference -> sources.add(reference.column()));
        }
        syntax.children().forEach(child -> sources.addAll(sourcesOf(child)));
        return sources;
    }

    /** A call such as NOW(), or a column that an earlier transform made with one. */
    private Optional<Span> unrepeatablePart(Syntax syntax) {
        boolean found = syntax instanceof Syntax.Name name
                ? scope.locate(name)
                        .filter(reference -> Selection.isUnrepeatable(columns.get(reference.column())))
                        .isPresent()
                : Compiler.isUnrepeatableCall(syntax);
        Optional<Span> part = found ? Optional.of(syntax.span()) : Optional.empty();
        for (Iterator<Syntax> children = syntax.children().iterator(); part.isEmpty() && children.hasNext(); ) {
            part = unrepeatablePart(children.next());
        }
        return part;
    }
}
