package rhumb.connector.basic.fake;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.Shape;
import rhumb.core.geometry.SpatialReferences;
import rhumb.core.geometry.WkbWriter;
import rhumb.core.number.ExactNumbers;
import rhumb.core.table.Column;
import rhumb.core.type.ArrayType;
import rhumb.core.type.DataType;
import rhumb.core.type.DecimalType;
import rhumb.core.type.MapType;
import rhumb.core.type.RowType;
import rhumb.core.type.SqlType;
import rhumb.spi.option.Literals;
import rhumb.spi.option.Option;
import rhumb.spi.option.Options;
import rhumb.spi.option.Setting;

/** Draws values of any type, as a table's options say. */
record RandomValues(Options options) {
    private static final String LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    private static final long FIRST_SECOND =
            Instant.parse("2000-01-01T00:00:00Z").getEpochSecond();
    private static final long LAST_SECOND =
            Instant.parse("2030-01-01T00:00:00Z").getEpochSecond();

    interface Draw {
        @Nullable
        Object next(SplittableRandom random);
    }

    Draw of(Column column) {
        DataType type = column.type();
        FakeOptions.Drawing drawing = FakeOptions.DRAWINGS.get(type.sqlType());
        if (drawing != null
                && options.find(drawing.mode())
                        .map(FakeOptions.Mode.TEMPLATE::equals)
                        .orElse(options.has(drawing.template()))) {
            return template(drawing.template(), column);
        }
        return switch (type.sqlType()) {
            case NULL -> random -> null;
            case BOOLEAN -> SplittableRandom::nextBoolean;
            case STRING -> letters(options.get(FakeOptions.STRING_LENGTH));
            case BYTES -> bytes(options.get(FakeOptions.BYTES_LENGTH));
            case TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE -> number(column);
            case DECIMAL -> random -> decimal((DecimalType) type, random);
            case DATE -> random -> LocalDate.ofInstant(instant(random), ZoneOffset.UTC);
            case TIME -> random -> Duration.ofSeconds(random.nextInt(86_400));
            case TIMESTAMP -> random -> LocalDateTime.ofInstant(instant(random), ZoneOffset.UTC);
            case TIMESTAMP_TZ -> RandomValues::instant;
            case GEOMETRY, GEOGRAPHY ->
                random -> new Geometry(
                        column.srid().orElse(SpatialReferences.WGS84),
                        WkbWriter.write(new Shape.Point(random.nextDouble(-180, 180), random.nextDouble(-90, 90))));
            case ARRAY ->
                list(Collections.nCopies(
                        options.get(FakeOptions.ARRAY_SIZE), part(column, ((ArrayType) type).element())));
            case ROW ->
                list(((RowType) type)
                        .fields().stream()
                                .map(field -> part(column, field.type()))
                                .toList());
            case MAP ->
                map(
                        part(column, ((MapType) type).key()),
                        part(column, ((MapType) type).value()),
                        options.get(FakeOptions.MAP_SIZE));
        };
    }

    private Draw part(Column column, DataType type) {
        return of(Column.of(column.name(), type));
    }

    private Draw template(Option<List<Setting>> option, Column column) {
        List<@Nullable Object> values = new ArrayList<>();
        options.get(option).forEach(value -> values.add(Literals.read(value, column)));
        if (values.isEmpty()) {
            throw options.refusal(option, option.name() + " is empty.\n  List at least one value.");
        }
        return random -> values.get(random.nextInt(values.size()));
    }

    private Draw number(Column column) {
        SqlType type = column.type().sqlType();
        FakeOptions.Range range = requireNonNull(FakeOptions.RANGES.get(type));
        Number min = bound(range.min(), column);
        Number max = bound(range.max(), column);
        if (options.get(range.min()).compareTo(options.get(range.max())) > 0) {
            throw options.refusal(
                    range.min(),
                    range.min().name() + " is greater than " + range.max().name() + ".");
        }
        return switch (type) {
            case FLOAT -> random -> (float) fractionBetween(min.doubleValue(), max.doubleValue(), random.nextDouble());
            case DOUBLE -> random -> fractionBetween(min.doubleValue(), max.doubleValue(), random.nextDouble());
            default ->
                random -> ExactNumbers.toInteger(between(min.longValue(), max.longValue(), random), column.type());
        };
    }

    private Number bound(Option<BigDecimal> option, Column column) {
        return (Number) requireNonNull(
                Literals.read(Setting.Scalar.of(options.get(option).toString(), options.location()), column));
    }

    private static long between(long min, long max, SplittableRandom random) {
        if (max < Long.MAX_VALUE) {
            return random.nextLong(min, max + 1);
        }
        return min > Long.MIN_VALUE ? random.nextLong(min - 1, max) + 1 : random.nextLong();
    }

    private static double fractionBetween(double min, double max, double share) {
        return Math.max(min, Math.min(max, min * (1 - share) + max * share));
    }

    private static BigDecimal decimal(DecimalType type, SplittableRandom random) {
        String digits =
                random.ints(type.precision(), 0, 10).mapToObj(Integer::toString).collect(Collectors.joining());
        return new BigDecimal(digits).movePointLeft(type.scale());
    }

    private static Instant instant(SplittableRandom random) {
        return Instant.ofEpochSecond(random.nextLong(FIRST_SECOND, LAST_SECOND));
    }

    private static Draw letters(int length) {
        return random -> {
            char[] letters = new char[length];
            for (int index = 0; index < length; index++) {
                letters[index] = LETTERS.charAt(random.nextInt(LETTERS.length()));
            }
            return new String(letters);
        };
    }

    private static Draw bytes(int length) {
        return random -> {
            byte[] bytes = new byte[length];
            random.nextBytes(bytes);
            return bytes;
        };
    }

    private static Draw list(List<Draw> parts) {
        return random -> {
            List<@Nullable Object> values = new ArrayList<>();
            parts.forEach(part -> values.add(part.next(random)));
            return values;
        };
    }

    private static Draw map(Draw key, Draw value, int size) {
        return random -> {
            Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
            for (int index = 0; index < size; index++) {
                entries.put(key.next(random), value.next(random));
            }
            return entries;
        };
    }
}
