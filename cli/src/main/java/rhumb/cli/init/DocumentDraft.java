package rhumb.cli.init;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rhumb.cli.init.Part.Shape;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.spi.error.Figures;
import rhumb.spi.error.JobException;
import rhumb.spi.profile.DatabaseLinks.Link;
import rhumb.spi.profile.DatabaseProfile;

/** Grows one document along the foreign keys, the nearest tables first, so that it is the farthest that find no room. */
final class DocumentDraft {
    private static final int PARENT_LEVELS = 3;
    private static final int CHILD_LEVELS = 2;

    // By default an index takes 50 nested fields, 1,000 fields with a text as two, and 10,000 objects in a document.
    private static final int MOST_PARTS = 30;
    private static final int MOST_COLUMNS = 400;
    private static final int MOST_OBJECTS = 1000;

    /** Of a table that can grow without end, as reviews and orders do. */
    private static final int LONGEST_LOG = 100;

    private static final Pattern POSITION = Pattern.compile("(?i)position|(sort|display)(_?order)");

    /** With more children than this on average, a parent gets only their summary. */
    private static final int FAR_LARGER = 50;

    /**
     * A part whose keys are still to be followed.
     *
     * @param arrival the key that led to it
     * @param owned whether its rows belong to one document; a brand's other products are no part of a product
     * @param objects how many of it one document may hold
     */
    private record Open(Part part, @Nullable Link arrival, boolean owned, long objects) {
        long level() {
            return part.above().count();
        }
    }

    private final Vendor vendor;
    private final Relations relations;
    private final PartFields fields;
    private final Part root;
    private final Queue<Open> open = new ArrayDeque<>();
    private final Map<TableId, Part> firstUses = new HashMap<>();

    private DocumentDraft(Relations relations, PartFields fields, Part root) {
        this.vendor = relations.vendor();
        this.relations = relations;
        this.fields = fields;
        this.root = root;
    }

    static Part of(String name, DatabaseProfile.Table profile, PartFields fields) {
        CatalogTable table = profile.table();
        if (table.primaryKey().isEmpty() || fields.vendor().hasAmbiguousTime(table, table.primaryKeyColumns())) {
            throw new JobException("cannot make documents of " + table.id() + ": "
                    + (table.primaryKey().isEmpty() ? "it has no primary key" : "its primary key holds a TIMESTAMP")
                    + ".\n  Give it a key of numbers or texts, or take it as a plain table with --table.");
        }
        return new DocumentDraft(fields.relations(), fields, new Part(name, Shape.ROOT, profile, null)).grown();
    }

    private Part grown() {
        enter(new Open(root, null, true, 1));
        for (Open at = open.poll(); at != null; at = open.poll()) {
            follow(at);
        }
        if (root.parts.isEmpty()) {
            root.notes.add("no foreign key that a job can follow leads to another table. Link one by its columns:");
            root.notes.add("  many { NAME { table = " + (vendor == Vendor.MYSQL ? "DATABASE" : "SCHEMA")
                    + ".TABLE, on { column = its_column } } }");
        }
        return root;
    }

    private void enter(Open next) {
        Part part = next.part();
        TableId table = part.table().id();
        int notes = part.notes.size();
        fields.columns(part);
        Part first = firstUses.computeIfAbsent(table, unused -> part);
        if (first != part && part.notes.size() > notes) {
            part.notes.subList(notes, part.notes.size()).clear();
            part.notes.add("its fields are chosen as those of " + first.path() + ".");
        }
        if (part.above().anyMatch(outer -> outer.table().id().equals(table))) {
            part.notes.add(table + " is within itself here, so its keys are not followed again.");
            part.notes.add("  For a further level, copy this part into itself.");
        } else {
            open.add(next);
        }
    }

    private void follow(Open at) {
        TableId table = at.part().table().id();
        for (Link link : relations.toParentsOf(table)) {

            if (!link.equals(at.arrival()) && admits(at, link, link.parent(), PARENT_LEVELS)) {
                parent(at, link);
            }
        }
        for (Link link : at.owned() ? relations.toChildrenOf(table) : List.<Link>of()) {
            if (admits(at, link, link.child(), CHILD_LEVELS)) {
                children(at, link);
            }
        }
    }

    private boolean admits(Open at, Link link, TableId table, int levels) {
        Optional<String> reason = relations.obstacle(link).or(() -> {
            if (at.part().above().anyMatch(part -> part.table().id().equals(table))) {
                return Optional.of("that table is above already");
            } else if (at.level() >= levels) {
                return Optional.of("it is more than " + levels + " steps from the root");
            }
            int columns = root.all().mapToInt(part -> part.taken.size()).sum()
                    + relations.table(table).table().columns().size();
            return root.all().count() > MOST_PARTS || columns > MOST_COLUMNS
                    ? Optional.of("the document has as many fields as an index takes well")
                    : Optional.empty();
        });
        reason.map(why -> table + ", linked by " + String.join(", ", link.columns()) + ", is left out: " + why
                        + (why.contains("\n") ? "" : "."))
                .ifPresent(note -> at.part().notes.addAll(note.lines().toList()));
        return reason.isEmpty();
    }

    private void parent(Open at, Link link) {
        String name = stem(link)
                .filter(stem -> Names.unused(stem, at.part().taken).equals(stem))
                .orElse(
                        relations.hasTwin(link)
                                ? link.columns().get(0) + "_" + link.parent().table()
                                : link.parent().table());
        Part part = at.part().add(name, Shape.ONE, relations.table(link.parent()));
        on(part, "on", link, link.columns(), link.parentColumns());
        enter(new Open(part, link, false, at.objects()));
    }

    private void children(Open at, Link link) {
        DatabaseProfile.Table child = relations.table(link.child());
        String name =
                link.child().equals(link.parent()) ? "children" : link.child().table();
        name += relations.hasTwin(link)
                ? "_by_" + stem(link).orElse(link.columns().get(0))
                : "";
        Optional<Link> onward = relations.onwardFrom(link);
        if (child.table().isUniqueBy(link.columns())) {
            Part part = child(at, name, Shape.ONE, link);
            enter(new Open(part, link, true, at.objects()));
        } else if (onward.isPresent()) {
            through(at, link, onward.get());
        } else {
            boolean bounded = relations.isBounded(child.table());
            boolean onlySummary = !bounded && link.meanChildren() > FAR_LARGER;
            if (!onlySummary) {
                Part part = child(at, name, Shape.MANY, link);
                enter(new Open(part, link, true, limited(at, part, link, bounded ? MOST_OBJECTS : LONGEST_LOG)));
            }
            if (onlySummary || fields.hasRating(child)) {
                Part part = child(at, name + "_summary", Shape.SUMMARY, link);
                part.notes.add(
                        onlySummary
                                ? "there are about " + Figures.rows(link.meanChildren()) + " of " + link.child()
                                        + " for each, so they are summed up. To list some, add a many with a limit."
                                : link.child() + " holds ratings, so a search can go by their mean.");
                fields.aggregates(part);
            }
        }
    }

    private Part child(Open at, String name, Shape shape, Link link) {
        Part part = at.part().add(name, shape, relations.table(link.child()));
        on(part, "on", link, link.parentColumns(), link.columns());
        return part;
    }

    private void through(Open at, Link link, Link onward) {
        DatabaseProfile.Table target = relations.table(onward.parent());
        String name = relations.hasTwin(link)
                ? link.child().table() + "_by_"
                        + stem(link).orElse(link.columns().get(0))
                : Names.unused(onward.parent().table(), at.part().taken)
                                .equals(onward.parent().table())
                        ? onward.parent().table()
                        : link.child().table();
        Part part = at.part().add(name, Shape.MANY, target);
        part.settings.add("through = " + Quoting.value(vendor.table(link.child())));
        on(part, "on", link, link.parentColumns(), link.columns());
        on(part, "through_on", onward, onward.columns(), onward.parentColumns());
        Optional<String> label = fields.label(target);
        part.notes.add(link.child() + " only links two tables, so this lists "
                + label.map(column -> "the " + column + " of each row of ").orElse("the rows of ") + onward.parent()
                + ".");
        long objects = limited(at, part, link, MOST_OBJECTS);
        if (label.isPresent()) {
            part.settings.add("value = " + Quoting.value(vendor.column(label.get())));
        } else {
            part.notes.add(
                    "  A search needs a nested query. For a plain list of one column, keep only table and through, and set value.");
            enter(new Open(part, onward, false, objects));
        }
    }

    /** Gives an array a limit where some parent has too many rows, and returns how many one document may then hold. */
    private long limited(Open at, Part part, Link link, int longest) {
        long limit = Math.max(1, Math.min(longest, MOST_OBJECTS / at.objects()));
        Optional<String> position = part.table().columns().stream()
                .filter(column -> !column.type().sqlType().isSpatial())
                .map(Column::name)
                .filter(name -> part.table().id().equals(link.child())
                        && POSITION.matcher(name).matches())
                .findFirst();
        position.ifPresent(name -> part.settings.add("order_by = " + Quoting.values(List.of(vendor.sql(name)))));
        if (link.mostChildren() > limit) {
            List<String> key = position.isPresent() ? List.of() : part.table().primaryKeyColumns();
            part.notes.add("some have " + Figures.rows(link.mostChildren()) + " or more of " + link.child()
                    + ", so only " + Figures.number(limit) + " are kept"
                    + (key.isEmpty() ? "." : ": those with the highest keys."));
            if (!key.isEmpty()) {
                part.settings.add("order_by = "
                        + Quoting.values(key.stream()
                                .map(column -> vendor.sql(column) + " DESC")
                                .toList()));
            }
            part.settings.add("limit = " + limit);
        }
        return at.objects() * Math.max(1, Math.min(limit, link.mostChildren()));
    }

    private void on(Part part, String option, Link link, List<String> outer, List<String> inner) {
        if (relations.hasTwin(link)) {
            part.settings.add(IntStream.range(0, outer.size())
                    .mapToObj(i -> Quoting.name(vendor.column(outer.get(i))) + " = "
                            + Quoting.value(vendor.column(inner.get(i))))
                    .collect(Collectors.joining(", ", option + " { ", " }")));
        }
    }

    /** What a key calls its parent: {@code billing_address}, for {@code billing_address_id}. */
    private static Optional<String> stem(Link link) {
        String column = link.columns().get(link.columns().size() - 1);
        return Optional.of(column.replaceFirst("(?<=.)((?i:_(id|code|key|no|fk))|Id|ID)$", ""))
                .filter(stem -> !stem.equals(column));
    }
}
