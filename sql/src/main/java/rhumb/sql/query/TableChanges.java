package rhumb.sql.query;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.create.table.ColumnDefinition;
import net.sf.jsqlparser.statement.create.table.CreateTable;
import net.sf.jsqlparser.statement.insert.Insert;
import net.sf.jsqlparser.statement.select.Select;
import rhumb.core.geometry.SpatialReferences;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.type.SqlType;
import rhumb.spi.error.Figures;
import rhumb.spi.error.Spelling;
import rhumb.sql.expression.Coercion;
import rhumb.sql.expression.Evaluator;
import rhumb.sql.expression.Typed;
import rhumb.sql.syntax.Names;
import rhumb.sql.syntax.Span;
import rhumb.sql.syntax.SqlText;
import rhumb.sql.syntax.Syntax;
import rhumb.sql.type.CastRule;
import rhumb.sql.type.ValueType;

/** CREATE TABLE and INSERT. Each returns what it did, as a sentence. */
record TableChanges(QueryReader reader, Tables tables, Execution execution) {
    String create(CreateTable statement) {
        Query.StoredTable target = target(statement.getTable());
        List<ColumnDefinition> definitions = statement.getColumnDefinitions();
        Select select = statement.getSelect();
        CreateTable understood = new CreateTable()
                .withTable(statement.getTable())
                .withIfNotExists(statement.isIfNotExists())
                .withColumnDefinitions(definitions);
        statement.setSelect(null, false);
        QueryReader.requireNothingElse(statement, understood.toString(), target.span());
        if ((definitions == null) == (select == null)) {
            throw target.span().fault("CREATE TABLE takes either a list of columns or AS and a query.");
        }
        Relation content = select == null
                ? new Relation(declared(requireNonNull(definitions), target.span()), () -> null)
                : selected(reader.read(select));
        if (tables.warehouse().findTable(target.id()).isPresent()) {
            if (statement.isIfNotExists()) {
                return "Table " + target.id() + " exists already.";
            }
            throw target.span()
                    .fault("table " + target.id() + " exists already. Add rows with INSERT, or choose another name.");
        }
        long count = tables.warehouse()
                .create(
                        new CatalogTable("query", target.id(), content.columns(), List.of(), null),
                        content.rows().iterator());
        return "Created table " + target.id() + (select == null ? "." : " with " + Figures.rows(count) + ".");
    }

    String insert(Insert statement) {
        Query.StoredTable target = target(statement.getTable());
        Select select = statement.getSelect();
        List<String> listed = statement.getColumns() == null
                ? List.of()
                : statement.getColumns().stream()
                        .map(column -> Names.unquote(column.getColumnName()))
                        .toList();
        statement.setSelect(null);
        statement.setColumns(null);
        QueryReader.requireNothingElse(statement, "INSERT INTO " + statement.getTable(), target.span());
        if (select == null) {
            throw target.span().fault("INSERT needs VALUES or a query.");
        }
        CatalogTable table = tables.open(target).table();
        List<Integer> positions = positions(listed, table, target.span());
        Query source = reader.read(select);
        Rows rows;
        if (source instanceof Query.ValueRows values) {
            List<List<Typed>> given = Execution.compile(values);
            rows = Execution.literalRows(IntStream.range(0, given.size()).mapToObj(row -> {
                IntFunction<Span> places = i -> values.rows().get(row).get(i).span();
                return assigned(given.get(row), positions, table, places, target.span());
            }));
        } else {
            Relation relation = execution.plan(source);
            rows = relation.rows()
                    .project(assigned(relation.values(), positions, table, i -> placeOf(source, i), target.span()));
        }
        return "Inserted " + Figures.rows(tables.warehouse().append(target.id(), rows.iterator())) + " into "
                + target.id() + ".";
    }

    private Query.StoredTable target(Table table) {
        if (reader.table(table) instanceof Query.StoredTable stored) {
            return stored;
        }
        throw reader.text()
                .spanOf(table)
                .fault(
                        "rhumb query writes only the tables of a --warehouse. A job with a LocalFile sink writes files.");
    }

    private static List<Column> declared(List<ColumnDefinition> definitions, Span table) {
        List<Column> columns = new ArrayList<>();
        Span place = table;
        for (ColumnDefinition definition : definitions) {
            place = find(definition.getColumnName(), place);
            String name = Names.unquote(definition.getColumnName());
            String constraint = definition.getColumnSpecs() == null
                    ? ""
                    : String.join(" ", definition.getColumnSpecs()).toUpperCase(Locale.ROOT);
            if (definition.getColDataType() == null
                    || !Set.of("", "NULL", "NOT NULL").contains(constraint)) {
                throw place.fault("a column takes a type and NOT NULL, and nothing else.");
            } else if (columns.stream().anyMatch(column -> column.name().equalsIgnoreCase(name))) {
                throw place.fault("there are two columns named \"" + name + "\".");
            }
            ValueType type = SqlText.typeOf(definition.getColDataType(), place);
            if (type.isAnySrid()) {
                throw place.fault(unstorable(name, type) + " Declare it as " + type.withSrid(SpatialReferences.WGS84)
                        + " or with its own SRID, and cast values to it: value::"
                        + type.withSrid(SpatialReferences.WGS84) + ".");
            }
            columns.add(type.toColumn(name, !constraint.equals("NOT NULL")));
        }
        return columns;
    }

    /** The parser notes no place for a column's definition. */
    private static Span find(String name, Span after) {
        Matcher start =
                Pattern.compile("[(,]\\s*(" + Pattern.quote(name) + ")\\s").matcher(after.query());
        return start.find(after.end()) ? new Span(after.query(), start.start(1), start.end(1)) : after;
    }

    private Relation selected(Query query) {
        Relation relation = execution.plan(query);
        List<Column> columns = new ArrayList<>();
        for (Column column : relation.columns()) {
            ValueType type = ValueType.of(column);
            Span place = placeOf(query, columns.size());
            if (type.isAnySrid()) {
                throw place.fault(
                        unstorable(column.name(), type) + " Cast it to the one that its rows have, as in value::"
                                + type.withSrid(SpatialReferences.WGS84) + ".");
            } else if (type.is(SqlType.NULL)) {
                throw place.fault(
                        "column \"" + column.name() + "\" has no type. Give it one, as in CAST(NULL AS STRING).");
            }
            columns.add(type.toColumn(column.name(), true));
        }
        return new Relation(columns, relation.rows());
    }

    private static String unstorable(String column, ValueType type) {
        return "column \"" + column + "\" is " + type + ", and a stored column needs one SRID.";
    }

    private static Span placeOf(Query query, int column) {
        return query instanceof Query.Selection selection
                        && selection.items().stream().noneMatch(item -> item.value() instanceof Syntax.Star)
                ? selection.items().get(column).value().span()
                : query.span();
    }

    /** For each given value, the position of its column. */
    private static List<Integer> positions(List<String> listed, CatalogTable table, Span place) {
        List<Integer> positions = new ArrayList<>();
        for (String name : listed.isEmpty() ? table.columnNames() : listed) {
            int[] found = Names.find(name, table.columnNames());
            if (found.length != 1) {
                throw place.fault(
                        "the table has no column \"" + name + "\"." + Spelling.didYouMean(name, table.columnNames()));
            } else if (positions.contains(found[0])) {
                throw place.fault("column \"" + name + "\" is listed twice.");
            }
            positions.add(found[0]);
        }
        return positions;
    }

    private static List<Typed> assigned(
            List<Typed> given, List<Integer> positions, CatalogTable table, IntFunction<Span> places, Span statement) {
        if (given.size() != positions.size()) {
            throw statement.fault("INSERT has " + given.size() + " values for " + positions.size() + " columns.");
        }
        List<Typed> values = new ArrayList<>();
        for (Column column : table.columns()) {
            int index = positions.indexOf(values.size());
            Span place = index < 0 ? statement : places.apply(index);
            Typed value = Coercion.to(
                    ValueType.of(column),
                    index < 0 ? Typed.constant(ValueType.NULL, null) : given.get(index),
                    CastRule.ASSIGNMENT,
                    place);
            values.add(column.nullable() ? value : required(value, column, place));
        }
        return values;
    }

    private static Typed required(Typed value, Column column, Span place) {
        Evaluator input = value.evaluator();
        Typed checked = Typed.of(value.type(), false, row -> {
            Object found = input.evaluate(row);
            if (found == null) {
                throw place.fault("column \"" + column.name() + "\" is NOT NULL, and gets no value.");
            }
            return found;
        });
        return checked.foldedWith(value);
    }
}
