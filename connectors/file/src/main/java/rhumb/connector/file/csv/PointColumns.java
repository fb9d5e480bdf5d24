package rhumb.connector.file.csv;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rhumb.connector.file.FileOptions;
import rhumb.core.geometry.Shape;
import rhumb.core.geometry.SpatialReferences;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.option.Options;

/** The positions, among a file's fields, of a point's x and y. */
record PointColumns(int x, int y) {
    private static final List<String> LONGITUDES = List.of("longitude", "lon", "lng", "long");
    private static final List<String> LATITUDES = List.of("latitude", "lat");

    static Optional<PointColumns> among(List<String> names, Options options) {
        int x = first(
                names, options.find(FileOptions.LONGITUDE_COLUMN).map(List::of).orElse(LONGITUDES));
        int y = first(
                names, options.find(FileOptions.LATITUDE_COLUMN).map(List::of).orElse(LATITUDES));
        return x < 0 || y < 0 ? Optional.empty() : Optional.of(new PointColumns(x, y));
    }

    /** The name's position, in its own letter case if it is there and else in any; or -1. */
    static int indexOf(List<String> names, String name) {
        return names.contains(name)
                ? names.indexOf(name)
                : IntStream.range(0, names.size())
                        .filter(i -> names.get(i).equalsIgnoreCase(name))
                        .findFirst()
                        .orElse(-1);
    }

    private static int first(List<String> names, List<String> candidates) {
        return candidates.stream()
                .mapToInt(name -> indexOf(names, name))
                .filter(index -> index >= 0)
                .findFirst()
                .orElse(-1);
    }

    /** The two fields, with the empty text for a null. */
    List<String> texts(List<@Nullable String> cells) {
        return List.of(Objects.toString(cells.get(x), ""), Objects.toString(cells.get(y), ""));
    }

    /** Null where both fields are empty. */
    Shape.@Nullable Point read(List<@Nullable String> cells, CsvLayout layout) {
        String first = Objects.toString(cells.get(x), "").strip();
        String second = Objects.toString(cells.get(y), "").strip();
        if (first.isEmpty() && second.isEmpty()) {
            return null;
        } else if (first.isEmpty() || second.isEmpty()) {
            throw new RefusedValueException("only one of its longitude and latitude is given");
        }
        return new Shape.Point(FieldReaders.real(first, layout), FieldReaders.real(second, layout));
    }

    static boolean isOnGlobe(Shape.Point point) {
        return SpatialReferences.isOnGlobe(point.x(), point.y());
    }
}
