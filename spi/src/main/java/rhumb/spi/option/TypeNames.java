package rhumb.spi.option;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rhumb.core.Internal;
import rhumb.core.geometry.Geometry;
import rhumb.core.table.Column;
import rhumb.core.type.ArrayType;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.core.type.DecimalType;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.core.type.MapType;
import rhumb.core.type.RowType;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Spelling;

/** Reads a column's type as a {@code schema} block spells it. */
@Internal
public final class TypeNames {
    private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d{1,3})(?:,(\\d{1,3}))?\\)");
    private static final Pattern SPATIAL = Pattern.compile("(GEOMETRY|GEOGRAPHY)\\((\\d{1,10}|ANY)\\)");
    private static final Pattern KIND = Pattern.compile(
            "(GEOMETRY|GEOGRAPHY|GEOMCOLLECTION|GEOMETRYCOLLECTION|(MULTI)?(POINT|LINESTRING|POLYGON))(\\(.*)?");
    private static final Pattern FIELD =
            Pattern.compile("(\"[^\"]+\"|[^\\s\"=:{]+)\\s*(?:[=:]\\s*|(?=\\{))(.+)", Pattern.DOTALL);
    private static final int LONGEST = 500;
    private static final List<String> SIMPLE = Arrays.stream(BasicType.values())
            .filter(type -> type != BasicType.GEOGRAPHY)
            .map(Enum::name)
            .toList();

    private TypeNames() {}

    /** A nullable column of the type, which is a name or, for a row, a block of fields. */
    public static Column column(String name, Setting type) {
        Matcher spatial = SPATIAL.matcher(type instanceof Setting.Scalar scalar ? compact(scalar.text()) : "");
        if (!spatial.matches()) {
            return Column.of(name, type(name, type));
        }
        boolean geography = spatial.group(1).equals("GEOGRAPHY");
        Column column = Column.of(name, geography ? BasicType.GEOGRAPHY : new GeometryType(GeometryKind.GEOMETRY));
        if (spatial.group(2).equals("ANY")) {
            return column;
        }
        long srid = Long.parseLong(spatial.group(2));
        if (srid > Geometry.MAX_SRID || (geography && srid == 0)) {
            throw fault(name, type, "its SRID must be from " + (geography ? 1 : 0) + " to " + Geometry.MAX_SRID + ".");
        }
        return column.withOption(Column.SRID, srid);
    }

    private static DataType type(String column, Setting setting) {
        if (setting instanceof Setting.Block block) {
            return new RowType(block.entries().stream()
                    .map(field -> new RowType.Field(field.key(), type(column + "." + field.key(), field.value())))
                    .toList());
        } else if (setting instanceof Setting.Null) {
            return BasicType.NULL;
        } else if (setting instanceof Setting.Scalar scalar && scalar.text().length() <= LONGEST) {
            return parse(scalar.text(), column, setting);
        }
        throw fault(column, setting, "a type is a name of at most " + LONGEST + " characters, or a block of fields.");
    }

    private static DataType parse(String written, String column, Setting at) {
        String text = compact(written);
        boolean nests = text.endsWith(">") && written.contains("<");
        List<String> inner =
                nests ? parts(written.substring(written.indexOf('<') + 1, written.lastIndexOf('>')), ",") : List.of();
        Matcher decimal = DECIMAL.matcher(text);
        if (SIMPLE.contains(text)) {
            return BasicType.valueOf(text);
        } else if (decimal.matches()) {
            try {
                return new DecimalType(
                        Integer.parseInt(decimal.group(1)),
                        decimal.group(2) == null ? 0 : Integer.parseInt(decimal.group(2)));
            } catch (IllegalArgumentException e) {
                throw fault(column, at, e.getMessage() + ".");
            }
        } else if (text.startsWith("ARRAY<") && inner.size() == 1) {
            return new ArrayType(parse(inner.get(0), column, at));
        } else if (text.startsWith("MAP<") && inner.size() == 2) {
            return new MapType(parse(inner.get(0), column, at), parse(inner.get(1), column, at));
        } else if (text.startsWith("{") && text.endsWith("}")) {
            return row(written.substring(written.indexOf('{') + 1, written.lastIndexOf('}')), column, at);
        } else if (SPATIAL.matcher(text).matches()) {
            throw fault(column, at, "a spatial type cannot stand inside another type.\n  Make it a column of its own.");
        } else if (KIND.matcher(text).matches()) {
            throw fault(
                    column,
                    at,
                    text + " declares a kind of shape, and kinds come only from a catalog."
                            + "\n  Write the type with its SRID: \"GEOMETRY(4326)\" or \"GEOGRAPHY(4326)\"");
        }
        throw fault(
                column,
                at,
                "there is no type " + text + "." + Spelling.didYouMean(text, SIMPLE) + "\n  The types are "
                        + String.join(", ", SIMPLE)
                        + ", \"DECIMAL(p, s)\", ARRAY<T>, \"MAP<K, V>\", GEOMETRY(srid) and GEOGRAPHY(srid).");
    }

    /** The fields between the braces of a row that stands inside a type's name. */
    private static RowType row(String written, String column, Setting at) {
        Map<String, RowType.Field> fields = new LinkedHashMap<>();
        for (String part : parts(written, ",\n")) {
            Matcher field = FIELD.matcher(part.strip());
            if (!field.matches()) {
                throw fault(column, at, "a row's field is written name = type, and not " + part.strip() + ".");
            }
            String name = unquoted(field.group(1));
            DataType type = parse(unquoted(field.group(2)), column + "." + name, at);
            if (fields.put(name, new RowType.Field(name, type)) != null) {
                throw fault(column, at, "a row has two fields named \"" + name + "\".");
            }
        }
        return new RowType(List.copyOf(fields.values()));
    }

    /** Splits at the separators that no brackets enclose, and leaves out what is blank. */
    private static List<String> parts(String text, String separators) {
        List<String> parts = new ArrayList<>();
        int depth = 0;
        int start = 0;
        for (int index = 0; index < text.length(); index++) {
            char c = text.charAt(index);
            depth += "<({".indexOf(c) >= 0 ? 1 : ">)}".indexOf(c) >= 0 ? -1 : 0;
            if (depth == 0 && separators.indexOf(c) >= 0) {
                parts.add(text.substring(start, index));
                start = index + 1;
            }
        }
        parts.add(text.substring(start));
        parts.removeIf(String::isBlank);
        return parts;
    }

    private static String unquoted(String text) {
        return text.replaceFirst("(?s)^\"(.*)\"$", "$1");
    }

    private static String compact(String text) {
        return text.replaceAll("\\s", "").toUpperCase(Locale.ROOT);
    }

    private static JobException fault(String column, Setting at, String reason) {
        return new JobException(at.location(), "cannot declare column \"" + column + "\": " + reason);
    }
}
