package rhumb.sql.transform;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.Serializable;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Values;
import rhumb.core.json.JsonCopy;
import rhumb.core.json.JsonReaders;
import rhumb.core.json.ValueReader;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.type.DataType;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.RowType;
import rhumb.core.type.SqlType;
import rhumb.spi.error.JobException;
import rhumb.sql.expression.Evaluator;
import rhumb.sql.expression.Typed;
import rhumb.sql.function.JsonPath;
import rhumb.sql.type.Conversions;
import rhumb.sql.type.ValueType;

/** One column that JsonPath takes out of another. */
record JsonColumn(String source, String path, Column column, OnError onError) implements Serializable {
    /** What becomes of a row where the text is no JSON, the path finds nothing, or the value is not of the type. */
    enum OnError {
        FAIL,
        /** The column is null. */
        SKIP,
        SKIP_ROW
    }

    /** The root may be left out, as SeaTunnel's library allows. */
    static JsonPath parse(String path) {
        if (path.endsWith(")")) {
            throw new RefusedValueException(Values.describe(path) + " ends in a function, and a path has none here.");
        }
        return JsonPath.parse(path.startsWith("$") ? path : (path.startsWith("[") ? "$" : "$.") + path);
    }

    /** Null in place of an error, unless that is to fail the row. */
    Selection.Output output(CatalogTable table) {
        int position = positionIn(table);
        Function<Object, @Nullable Object> reader = reader(table.columns().get(position));
        return Selection.Output.computed(
                column,
                position,
                onError == OnError.FAIL
                        ? reader
                        : value -> {
                            try {
                                return reader.apply(value);
                            } catch (RefusedValueException e) {
                                return null;
                            }
                        });
    }

    /** Holds for a row that has no error in this column. */
    Selection.Term isReadable(CatalogTable table) {
        Evaluator value = new JsonColumn(source, path, column, OnError.FAIL)
                .output(table)
                .value()
                .evaluator();
        Typed condition = Typed.of(ValueType.BOOLEAN, false, row -> {
            try {
                value.evaluate(row);
                return true;
            } catch (RefusedValueException e) {
                return false;
            }
        });
        String reason = "JsonPath cannot read \"" + column.name() + "\" from \"" + source
                + "\", and is set to skip such a row.";
        return new Selection.Term(condition, (result, written) -> reason, false);
    }

    int positionIn(CatalogTable table) {
        return ColumnNames.indexOf(source, table.columnNames());
    }

    private Function<Object, @Nullable Object> reader(Column from) {
        ValueType type = ValueType.of(from);
        if (!(type.is(SqlType.STRING) || type.is(SqlType.BYTES) || type.isNested())) {
            throw new JobException("column \"" + from.name() + "\" is " + type
                    + ", and JsonPath reads text, bytes, arrays, maps and rows.");
        }
        Function<Object, String> text = ColumnNames.textOf(from);
        JsonPath way = byName(parse(path), from.type());
        ValueReader reader =
                column.type().sqlType().isSpatial() ? JsonReaders.readerOf(column) : readerOf(column.type());
        return value -> {
            String found = way.read(text.apply(value), JsonPath.Form.JSON);
            if (found == null) {
                throw new RefusedValueException("its path finds nothing in \"" + source
                        + "\". For a null, set column_error_handle_way = SKIP.");
            }
            try (JsonParser json = JsonReaders.parser(found.getBytes(UTF_8), 0)) {
                return json.nextToken() == JsonToken.VALUE_NULL ? null : reader.read(json);
            } catch (IOException | DateTimeException e) {
                throw new RefusedValueException(
                        Values.describe(found) + " is not a value of type " + column.type() + ".", e);
            }
        };
    }

    /** SeaTunnel takes a row for the array of its fields. */
    private static JsonPath byName(JsonPath path, DataType type) {
        List<Object> steps = new ArrayList<>(path.steps());
        if (type instanceof RowType row
                && !steps.isEmpty()
                && steps.get(0) instanceof Integer index
                && index < row.fields().size()) {
            steps.set(0, row.fields().get(index).name());
        }
        return new JsonPath(steps);
    }

    /** A single value is cast from its text, so a number may stand in quotes, and anything may become a string. */
    private static ValueReader readerOf(DataType type) {
        ValueType to = ValueType.of(type);
        if (to.isNested()) {
            return JsonReaders.nested(type, JsonColumn::readerOf);
        } else if (to.is(SqlType.BYTES)) {
            return JsonReaders.readerOf(type);
        }
        UnaryOperator<Object> cast = Conversions.between(ValueType.STRING, to);
        return json -> cast.apply(json.currentToken().isStructStart() ? JsonCopy.text(json) : json.getText());
    }

    /** The job's state holds this. */
    String identity() {
        return column.name() + " " + ValueType.of(column) + " from " + path + " of " + source + " or " + onError;
    }
}
