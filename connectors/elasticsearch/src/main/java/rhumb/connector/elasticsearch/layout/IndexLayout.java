package rhumb.connector.elasticsearch.layout;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rhumb.connector.elasticsearch.catalog.ElasticsearchCatalog;
import rhumb.connector.elasticsearch.catalog.IndexIdentity;
import rhumb.connector.elasticsearch.document.DocumentReader;
import rhumb.connector.elasticsearch.layout.LayoutDifference.Need;
import rhumb.connector.elasticsearch.mapping.EmbeddedFields;
import rhumb.connector.elasticsearch.mapping.IndexState;
import rhumb.connector.elasticsearch.mapping.NewFields;
import rhumb.connector.elasticsearch.plan.Destination;
import rhumb.core.table.Column;
import rhumb.spi.StepFolder;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;

/**
 * Keeps an index as {@code mappings}, {@code index_settings} and {@code embed_json} say. A check refuses what the index
 * cannot be changed to and changes nothing; {@link #apply} then makes the changes that the check found.
 */
public final class IndexLayout {
    private final ElasticsearchCatalog catalog;
    private final StepFolder folder;
    private final String name;
    private final List<Destination> destinations;

    /** Kept from the check, since a start from scratch sets the notes aside in between. */
    private List<LayoutEdits> pending = List.of();

    private boolean keepsDocuments;

    /** The name is that of an index, or of an alias, of which the index that takes the writes counts. */
    public IndexLayout(ElasticsearchCatalog catalog, StepFolder folder, String name, List<Destination> destinations) {
        this.catalog = catalog;
        this.folder = folder;
        this.name = name;
        this.destinations = destinations;
    }

    /** Before a run that sends every row. */
    public void checkFirstStart() {
        keepsDocuments = false;
        check(Need.NEW_INDEX);
    }

    /** Before a run that keeps the documents that are there. */
    public void checkResume() {
        keepsDocuments = true;
        List<IndexState> indexes = catalog.indexes(name);
        indexes.stream().limit(1).forEach(this::refuseCutFractions);
        // An index that is named by rows is opened while the job's other writers are at work.
        boolean reindexes = indexes.size() == 1
                && Reindexing.isPossible(indexes.get(0))
                && !destinations.get(0).index().dependsOnRow();
        check(reindexes ? Need.ROWS_AGAIN : Need.REINDEXING);
    }

    /** Whether what the check found makes {@link #apply} write every document again. */
    public boolean reindexes() {
        return keepsDocuments && differences().stream().anyMatch(difference -> difference.need() == Need.REINDEXING);
    }

    /** Called on every start, once the index exists and before any row. */
    public void apply() {
        writeIndex().ifPresent(this::change);
        writeIndex()
                .ifPresent(index -> destinations.forEach(
                        destination -> LayoutNote.of(destination, index).write(folder, destination, index)));
        pending = List.of();
    }

    private void change(IndexState index) {
        readyForEmbeddedJson(catalog, destinations, index);
        Reindexing reindexing = new Reindexing(catalog, folder, name, index);
        if (reindexes()) {
            reindexing.noteAsDue();
        }
        try {
            pending.forEach(LayoutEdits::apply);
            differences().stream()
                    .filter(difference -> difference.need() != Need.ROWS_AGAIN)
                    .forEach(difference -> UserLog.info("Changed index \"" + name + "\". " + difference.words()));
            reindexing.runIfDue();
        } catch (JobException e) {
            throw new JobException(e.getMessage() + "\n  " + remedy(Need.NEW_INDEX), e);
        }
    }

    /** A new index like the old one, with what the job file says laid over it. */
    public IndexState copyOf(IndexState old, String newName) {
        IndexState copy = old.copy(newName, destinations.get(0).settings());
        for (Destination destination : destinations) {
            for (Column column : destination.table().columns()) {
                JsonNode field = old.field(column.name());
                boolean own = destination.hasOwnMapping(column);
                if (column.andFields().anyMatch(path -> LayoutEdits.isOfOtherForm(destination, old, path))
                        || (own && field.isMissingNode())) {
                    copy = copy.withField(column.name(), destination.newField(column));
                } else if (own) {
                    JsonNode said = destination.ownMapping(column.name());
                    copy = copy.withField(column.name(), NewFields.overlaid(field.deepCopy(), said));
                }
            }
            for (Map.Entry<String, ObjectNode> other : destination.otherFields().entrySet()) {
                copy = copy.withField(other.getKey(), other.getValue());
            }
        }
        return copy;
    }

    /** Refuses each difference that needs this much or more. */
    private void check(Need unmet) {
        pending = writeIndex().stream()
                .flatMap(index -> destinations.stream()
                        .map(destination -> new LayoutEdits(catalog, destination, index, noteOn(destination, index))))
                .toList();
        List<LayoutDifference> refused = differences().stream()
                .filter(difference -> difference.need().compareTo(unmet) >= 0)
                .toList();
        boolean needsNewIndex = refused.stream().anyMatch(difference -> difference.need() == Need.NEW_INDEX);
        if (needsNewIndex || (!refused.isEmpty() && catalog.holdsDocuments(name))) {
            throw new JobException("index \"" + name + "\" is not as the job file says, and "
                    + (needsNewIndex ? "cannot be changed so" : "a change would not reach the documents that it holds")
                    + refused.stream().map(LayoutDifference::words).collect(Collectors.joining("\n  ", "\n  ", "\n  "))
                    + remedy(needsNewIndex ? Need.NEW_INDEX : Need.ROWS_AGAIN));
        }
    }

    /** An index that is new behind the alias has no note, though the state is one that keeps notes. */
    private Optional<LayoutNote> noteOn(Destination destination, IndexState index) {
        return LayoutNote.read(folder, destination, index)
                .or(() -> IndexIdentity.notedIn(folder, name).map(known -> LayoutNote.NONE));
    }

    /** Looks once, before the index gets its templates: from then on no such fraction is written. */
    private void refuseCutFractions(IndexState index) {
        Set<String> whole = newlyEmbedded(destinations, index)
                .flatMap(column -> EmbeddedFields.wholeFields(column, index.field(column)).stream())
                .collect(Collectors.toSet());
        if (whole.isEmpty()) {
            return;
        }
        new DocumentReader(catalog.client(), name, List.of(index))
                .scan(document -> EmbeddedFields.cutFraction(document.content(), whole)
                        .ifPresent(fault -> {
                            throw new JobException(
                                    "cannot resume into index \"" + name + "\": its " + fault + " in document \""
                                            + document.key() + "\".\n  " + wayToNewIndex(destinations.get(0)));
                        }));
    }

    private static Stream<String> newlyEmbedded(List<Destination> destinations, IndexState index) {
        return destinations.stream()
                .flatMap(destination -> destination.paths().stream().filter(destination::embeds))
                .map(Column::name)
                .distinct()
                .filter(column -> !index.embeds(column));
    }

    private String remedy(Need need) {
        boolean inPlace =
                need == Need.ROWS_AGAIN && !destinations.get(0).index().dependsOnRow();
        return (inPlace ? "Run with --from-scratch, which sends every row again in place. " : "")
                + wayToNewIndex(destinations.get(0)) + " Or make the job file agree with the index.";
    }

    static String wayToNewIndex(Destination destination) {
        return destination.index().dependsOnRow()
                ? "For a new index, delete this one and run with --from-scratch."
                : "For a new index, run rhumb rebuild, which fills it while this one serves.";
    }

    private List<LayoutDifference> differences() {
        return pending.stream()
                .flatMap(edits -> edits.differences().stream())
                .distinct()
                .toList();
    }

    /** The first template that matches is taken, so the index's own go before these. */
    public static void readyForEmbeddedJson(
            ElasticsearchCatalog catalog, List<Destination> destinations, IndexState index) {
        List<JsonNode> templates = new ArrayList<>(index.dynamicTemplates());
        boolean lacksSome = templates.addAll(newlyEmbedded(destinations, index)
                .flatMap(column -> EmbeddedFields.templates(column).stream())
                .toList());
        if (lacksSome) {
            catalog.replaceDynamicTemplates(index.name(), templates);
        }
    }

    private Optional<IndexState> writeIndex() {
        return catalog.indexes(name).stream().findFirst();
    }
}
