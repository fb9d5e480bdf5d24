package rhumb.cli.init;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rhumb.core.table.CatalogTable;
import rhumb.spi.profile.DatabaseProfile;

/** The root of a document that is being drafted, or one of its parts. */
final class Part {
    /** In the order in which they are written. */
    enum Shape {
        ROOT,
        ONE,
        MANY,
        SUMMARY
    }

    final String name;
    final Shape shape;
    final DatabaseProfile.Table profile;
    final @Nullable Part outer;
    final List<Part> parts = new ArrayList<>();

    /** Its settings, each a line of the job file. */
    final List<String> settings = new ArrayList<>();

    /** What was chosen and left out. A line that starts with a space goes on from the one before. */
    final List<String> notes = new ArrayList<>();

    /** The names that its fields and parts have. */
    final List<String> taken = new ArrayList<>();

    /** Its fields that hold shapes off the globe. */
    final List<String> strays = new ArrayList<>();

    Part(String name, Shape shape, DatabaseProfile.Table profile, @Nullable Part outer) {
        this.name = name;
        this.shape = shape;
        this.profile = profile;
        this.outer = outer;
    }

    CatalogTable table() {
        return profile.table();
    }

    Part add(String wanted, Shape partShape, DatabaseProfile.Table table) {
        Part part = new Part(Names.take(Names.plain(wanted, "part"), taken), partShape, table, this);
        parts.add(part);
        return part;
    }

    /** This part, and all below it. */
    Stream<Part> all() {
        return Stream.concat(Stream.of(this), parts.stream().flatMap(Part::all));
    }

    /** The parts above it, the nearest first. */
    Stream<Part> above() {
        return outer == null ? Stream.empty() : Stream.concat(Stream.of(outer), outer.above());
    }

    String path() {
        return outer == null ? name : outer.path() + "." + name;
    }

    /** The paths from it to the fields with strays, its parts' too. */
    List<String> strayPaths() {
        return Stream.concat(
                        strays.stream(),
                        parts.stream()
                                .flatMap(part -> part.strayPaths().stream().map(path -> part.name + "." + path)))
                .toList();
    }

    /** As the job file holds it, with its notes as comments. */
    List<String> lines(Vendor vendor) {
        List<String> body = new ArrayList<>();
        notes.forEach(note -> body.add("# " + Quoting.oneLine(note)));
        body.add("table = " + Quoting.value(vendor.table(table().id())));
        body.addAll(settings);
        for (Shape kind : Shape.values()) {
            List<String> inner = parts.stream()
                    .filter(part -> part.shape == kind)
                    .flatMap(part -> part.lines(vendor).stream())
                    .toList();
            if (!inner.isEmpty()) {
                body.addAll(Quoting.block(kind.name().toLowerCase(Locale.ROOT) + " {", inner, "}"));
            }
        }
        return body.size() == 1
                ? List.of(Quoting.name(name) + " { " + body.get(0) + " }")
                : Quoting.block(Quoting.name(name) + " {", body, "}");
    }
}
