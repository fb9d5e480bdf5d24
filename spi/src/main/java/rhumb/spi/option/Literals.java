package rhumb.spi.option;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rhumb.core.Internal;
import rhumb.core.event.Values;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.WellKnownText;
import rhumb.core.geometry.Wkb;
import rhumb.core.json.TextValues;
import rhumb.core.table.Column;
import rhumb.core.type.ArrayType;
import rhumb.core.type.DataType;
import rhumb.core.type.MapType;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.RowType;
import rhumb.spi.error.JobException;

/** Reads a value of a column's type from a job file, exactly or not at all. */
@Internal
public final class Literals {
    private Literals() {}

    /** A spatial value is WKT or hex WKB, after {@code SRID=n;} where the column declares no SRID. */
    public static @Nullable Object read(Setting setting, Column column) {
        if (setting instanceof Setting.Null && !column.nullable()) {
            throw new JobException(
                    setting.location(), "column \"" + column.name() + "\" is not nullable, and this value is null.");
        }
        return read(setting, column.type(), column);
    }

    private static @Nullable Object read(Setting setting, DataType type, Column column) {
        if (setting instanceof Setting.Null) {
            return null;
        }
        try {
            if (setting instanceof Setting.Scalar scalar) {
                return scalar(scalar, type, column);
            } else if (type instanceof ArrayType array && setting instanceof Setting.Items list) {
                List<@Nullable Object> elements = new ArrayList<>();
                list.items().forEach(item -> elements.add(read(item, array.element(), column)));
                return elements;
            } else if (type instanceof MapType map && setting instanceof Setting.Block block) {
                Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
                block.entries()
                        .forEach(entry -> entries.put(
                                scalar(Setting.Scalar.of(entry.key(), block.location()), map.key(), column),
                                read(entry.value(), map.value(), column)));
                return entries;
            } else if (type instanceof RowType row) {
                return fields(setting, row, column);
            }
            throw new IllegalArgumentException();
        } catch (IllegalArgumentException | RefusedValueException e) {
            throw new JobException(
                    setting.location(),
                    "column \"" + column.name() + "\" cannot hold " + Values.describe(setting.plain())
                            + ", which is not exactly a value of type "
                            + (type.sqlType().isSpatial() ? column.sqlSpelling() : type) + "." + hint(type));
        }
    }

    private static List<@Nullable Object> fields(Setting setting, RowType row, Column column) {
        List<Setting> given = new ArrayList<>();
        if (setting instanceof Setting.Items list) {
            given.addAll(list.items());
        } else if (setting instanceof Setting.Block block
                && block.entries().size() == row.fields().size()) {
            row.fields()
                    .forEach(field -> block.entries().stream()
                            .filter(entry -> entry.key().equals(field.name()))
                            .forEach(entry -> given.add(entry.value())));
        }
        if (given.size() != row.fields().size()) {
            throw new IllegalArgumentException();
        }
        List<@Nullable Object> values = new ArrayList<>();
        row.fields().forEach(field -> values.add(read(given.get(values.size()), field.type(), column)));
        return values;
    }

    private static Object scalar(Setting.Scalar scalar, DataType type, Column column) {
        String text = scalar.text().strip();
        return switch (type.sqlType()) {
            case STRING -> scalar.text();
            case BOOLEAN -> OptionType.BOOLEAN.reader().apply(scalar);
            case GEOMETRY, GEOGRAPHY -> geometry(text, column);
            default -> TextValues.read(text, type);
        };
    }

    private static Geometry geometry(String text, Column column) {
        String[] parts = text.split(";", 2);
        long srid =
                parts.length == 1 ? column.srid().orElse(0) : Long.parseLong(parts[0].replaceFirst("(?i)^SRID=", ""));
        if (column.srid().orElse(srid) != srid) {
            throw new IllegalArgumentException();
        }
        String shape = parts[parts.length - 1].strip();
        return new Geometry(
                srid,
                shape.chars().allMatch(HexFormat::isHexDigit) ? HexFormat.of().parseHex(shape) : flatWkb(shape));
    }

    private static byte[] flatWkb(String wkt) {
        byte[] wkb = WellKnownText.read(wkt);
        int typeCode = Wkb.check(wkb);
        if (Wkb.hasZ(typeCode) || Wkb.hasM(typeCode)) {
            throw new IllegalArgumentException();
        }
        return wkb;
    }

    private static String hint(DataType type) {
        return switch (type.sqlType()) {
            case BYTES -> "\n  Write bytes in base64.";
            case DATE -> "\n  Write it as 2024-12-31.";
            case TIME -> "\n  Write it as \"23:59:59.5\".";
            case TIMESTAMP -> "\n  Write it as \"2024-12-31T23:59:59.5\".";
            case TIMESTAMP_TZ -> "\n  Write it as \"2024-12-31T23:59:59.5+01:00\".";
            case GEOMETRY, GEOGRAPHY ->
                "\n  Write two-dimensional WKT with longitude first, as \"POINT(13.4 52.5)\", or WKB in hex.";
            default -> "";
        };
    }
}
