package rhumb.connector.elasticsearch.mapping;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import rhumb.core.json.JsonValues;
import rhumb.core.json.ValueWriter;
import rhumb.core.table.Column;
import rhumb.core.type.ArrayType;
import rhumb.core.type.RowType;
import rhumb.core.type.SqlType;
import rhumb.spi.schema.Fit;

/**
 * How a column goes into a field.
 *
 * @param rounds whether searches see a rounded value, while the document keeps every digit
 */
public record FieldFit(Fit fit, ValueWriter writer, boolean rounds) {
    private static final Set<String> TEXT_TYPES =
            Set.of("text", "keyword", "wildcard", "match_only_text", "search_as_you_type");
    private static final Set<String> OBJECT_TYPES = Set.of("object", "nested", "flattened", "flat_object");

    /** The other types that hold one kind of value only. A type that is in no list is the server's to judge. */
    private static final Set<String> EXCLUSIVE_TYPES = Set.of("boolean", "binary", "alias");

    FieldFit(Fit fit, ValueWriter writer) {
        this(fit, writer, false);
    }

    /** The text at each of the embedded paths is written as JSON. */
    public static FieldFit of(Column column, JsonNode field, List<String> embedded) {
        String type = NewFields.typeOf(field);
        SqlType family = column.type().sqlType();
        ValueWriter plain = JsonValues.writerOf(column.type());
        if (family.isSpatial()) {
            return ShapeFields.fit(column, field);
        } else if (family == SqlType.STRING && embedded.contains(column.name())) {
            return ofEmbeddedJson(column, field);
        } else if (family == SqlType.NULL) {
            return new FieldFit(Fit.SAME, plain);
        } else if (column.type() instanceof ArrayType array
                && (isKnown(type) || array.element() instanceof RowType || needsCare(column, embedded))) {
            FieldFit element = of(column.withType(array.element()), field, embedded);
            return new FieldFit(element.fit(), JsonValues.arrayOf(element.writer()), element.rounds());
        } else if (column.type() instanceof RowType row && field.has("properties")) {
            return row(column, row, field.get("properties"), embedded);
        } else if (column.type() instanceof RowType row && OBJECT_TYPES.contains(type) && needsCare(column, embedded)) {
            // A field that keeps the whole object unparsed gets it in the usual form.
            JsonNode mapped = NewFields.takesFields(field) ? field : NewFields.of(column, embedded);
            return row(column, row, mapped.path("properties"), embedded);
        } else if (!field.path("enabled").asBoolean(true)) {
            return new FieldFit(family == SqlType.MAP ? Fit.SAME : Fit.WIDER, plain);
        } else if (!isKnown(type)) {
            return new FieldFit(Fit.NARROWER, plain);
        } else if ((family == SqlType.MAP || family == SqlType.ROW) || OBJECT_TYPES.contains(type)) {
            boolean both = (family == SqlType.MAP || family == SqlType.ROW) && OBJECT_TYPES.contains(type);
            return new FieldFit(both ? Fit.SAME : Fit.NONE, plain);
        } else if (TEXT_TYPES.contains(type)) {
            return new FieldFit(text(column, field), plain);
        } else if (NumberFields.isNumber(type)) {
            return NumberFields.fit(column, field);
        } else if (DateFields.isDate(type)) {
            return DateFields.fit(column, field);
        }
        return new FieldFit(type.equals(NewFields.typeOf(NewFields.of(column))) ? Fit.SAME : Fit.NONE, plain);
    }

    /** The column says nothing of what its JSON holds, so the server judges each value. */
    public static FieldFit ofEmbeddedJson(Column column, JsonNode field) {
        return new FieldFit(Fit.SAME, EmbeddedFields.writer(column.name(), field));
    }

    public static boolean holdsObjects(JsonNode field) {
        return OBJECT_TYPES.contains(NewFields.typeOf(field));
    }

    /** Whether a sub-field keeps the value's whole text. */
    static boolean hasExactTwin(JsonNode field) {
        return field.path("fields")
                .valueStream()
                .anyMatch(twin -> NewFields.typeOf(twin).equals("keyword"));
    }

    private static boolean isKnown(String type) {
        return TEXT_TYPES.contains(type)
                || OBJECT_TYPES.contains(type)
                || EXCLUSIVE_TYPES.contains(type)
                || NumberFields.isNumber(type)
                || DateFields.isDate(type);
    }

    private static Fit text(Column column, JsonNode field) {
        String type = NewFields.typeOf(field);
        if (column.type().sqlType() != SqlType.STRING) {
            return type.equals(NewFields.typeOf(NewFields.of(column))) ? Fit.SAME : Fit.WIDER;
        }
        long longest =
                Math.min(NewFields.LONGEST_KEYWORD, field.path("ignore_above").asLong(Long.MAX_VALUE));
        boolean tooLong = column.isJson() || Objects.requireNonNullElse(column.length(), 0L) > longest;
        return type.equals("keyword") && tooLong ? Fit.NARROWER : Fit.SAME;
    }

    /** Whether something in it is not written as plain JSON. */
    private static boolean needsCare(Column column, List<String> embedded) {
        return column.shapes().findAny().isPresent()
                || column.andFields().map(Column::name).anyMatch(embedded::contains);
    }

    private static FieldFit row(Column column, RowType type, JsonNode properties, List<String> embedded) {
        Map<RowType.Field, FieldFit> fits = new HashMap<>();
        for (RowType.Field field : type.fields()) {
            Column inner = column.field(field);
            if (properties.has(field.name()) || embedded.contains(inner.name())) {
                fits.put(field, of(inner, properties.path(field.name()), embedded));
            } else {
                // No server would guess a shape's field.
                Fit fit = inner.shapes().findAny().isPresent() ? Fit.NONE : Fit.NARROWER;
                fits.put(
                        field,
                        new FieldFit(
                                fit,
                                of(inner, NewFields.of(inner, embedded), embedded)
                                        .writer()));
            }
        }
        return new FieldFit(
                fits.values().stream().map(FieldFit::fit).reduce(Fit.SAME, Fit::worst),
                JsonValues.rowOf(type, inner -> requireNonNull(fits.get(inner)).writer()),
                fits.values().stream().anyMatch(FieldFit::rounds));
    }
}
