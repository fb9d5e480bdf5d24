package rhumb.connector.elasticsearch.mapping;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Set;
import rhumb.core.event.Values;
import rhumb.core.json.JsonValues;
import rhumb.core.json.ValueWriter;
import rhumb.core.number.ExactNumbers;
import rhumb.core.table.Column;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.core.type.DecimalType;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.schema.Fit;

/** How columns fit the fields for numbers: by {@link ExactNumbers}, but a field with fractions rounds only for searches. */
final class NumberFields {
    private static final String UNSIGNED = "unsigned_long";
    private static final Set<String> APPROXIMATE = Set.of("half_float", "float", "double", "scaled_float");
    private static final Map<String, DataType> COUNTERPARTS = Map.of(
            "byte", BasicType.TINYINT,
            "short", BasicType.SMALLINT,
            "integer", BasicType.INT,
            "long", BasicType.BIGINT,
            "unsigned_long", new DecimalType(20, 0),
            "float", BasicType.FLOAT,
            "double", BasicType.DOUBLE);

    private NumberFields() {}

    static boolean isNumber(String type) {
        return COUNTERPARTS.containsKey(type) || APPROXIMATE.contains(type);
    }

    static boolean isWhole(String type) {
        return isNumber(type) && !APPROXIMATE.contains(type);
    }

    static FieldFit fit(Column column, JsonNode field) {
        String type = NewFields.typeOf(field);
        DataType from = column.type();
        ValueWriter plain = JsonValues.writerOf(from);
        if (from.equals(COUNTERPARTS.get(type))) {
            return new FieldFit(Fit.SAME, plain);
        } else if (from == BasicType.BOOLEAN) {
            return new FieldFit(Fit.WIDER, (value, json) -> json.writeNumber((Boolean) value ? 1 : 0));
        } else if (!ExactNumbers.isNumber(from)) {
            return new FieldFit(Fit.NONE, plain);
        } else if (holds(field, from)) {
            boolean usual = from instanceof DecimalType && type.equals(NewFields.typeOf(NewFields.of(column)));
            return new FieldFit(usual ? Fit.SAME : Fit.WIDER, plain);
        }
        return isWhole(type) ? new FieldFit(Fit.NARROWER, checked(type)) : new FieldFit(Fit.NARROWER, plain, true);
    }

    private static boolean holds(JsonNode field, DataType from) {
        String type = NewFields.typeOf(field);
        double places = Math.log10(field.path("scaling_factor").asDouble());
        return switch (type) {
            case UNSIGNED -> false;
            case "half_float" ->
                from == BasicType.TINYINT || (from instanceof DecimalType decimal && decimal.precision() <= 3);
            case "scaled_float" ->
                places == Math.rint(places)
                        && places >= 0
                        && places <= NewFields.DOUBLE_DIGITS
                        && ExactNumbers.alwaysFits(from, new DecimalType(NewFields.DOUBLE_DIGITS, (int) places));
            default ->
                ExactNumbers.alwaysFits(from, requireNonNull(COUNTERPARTS.get(type)))
                        || (type.equals("double") && FieldFit.hasExactTwin(field));
        };
    }

    /** The server would cut a fraction off without a word, and with ignore_malformed skip a number out of range. */
    private static ValueWriter checked(String type) {
        DataType counterpart = requireNonNull(COUNTERPARTS.get(type));
        ValueWriter writer = JsonValues.writerOf(counterpart);
        return (value, json) -> {
            try {
                Number whole = ExactNumbers.convert((Number) value, counterpart);
                if (whole instanceof BigDecimal wide
                        && (wide.signum() < 0 || wide.toBigInteger().bitLength() > Long.SIZE)) {
                    throw ExactNumbers.doesNotFit(value, type);
                }
                writer.write(whole, json);
            } catch (RefusedValueException e) {
                throw new RefusedValueException(
                        Values.describe(value) + " does not fit the field's type, " + type
                                + ". A field cannot be widened, so run rhumb rebuild",
                        e);
            }
        };
    }
}
