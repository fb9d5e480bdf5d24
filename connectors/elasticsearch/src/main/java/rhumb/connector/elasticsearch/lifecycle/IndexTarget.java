package rhumb.connector.elasticsearch.lifecycle;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import rhumb.connector.elasticsearch.bulk.BulkPipeline;
import rhumb.connector.elasticsearch.catalog.ElasticsearchCatalog;
import rhumb.connector.elasticsearch.catalog.IndexIdentity;
import rhumb.connector.elasticsearch.layout.IndexLayout;
import rhumb.connector.elasticsearch.layout.IndexSchema;
import rhumb.connector.elasticsearch.layout.IngestPipeline;
import rhumb.connector.elasticsearch.mapping.GuessedMappings;
import rhumb.connector.elasticsearch.mapping.IndexState;
import rhumb.connector.elasticsearch.ownership.Authorship;
import rhumb.connector.elasticsearch.ownership.Authorship.Claim;
import rhumb.connector.elasticsearch.ownership.IndexDocuments;
import rhumb.connector.elasticsearch.ownership.IndexEraser;
import rhumb.connector.elasticsearch.plan.Destination;
import rhumb.connector.elasticsearch.plan.PlannedTable;
import rhumb.connector.elasticsearch.plan.SharedIndexRules;
import rhumb.connector.elasticsearch.plan.SinkOptions;
import rhumb.connector.elasticsearch.plan.SinkPlan;
import rhumb.connector.elasticsearch.verify.IndexRows;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.SaveModes;
import rhumb.spi.Target;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.spi.error.UserLog;
import rhumb.spi.option.Options;
import rhumb.spi.resync.UnownedRows;
import rhumb.spi.verify.TargetRows;

/** One index or alias with a fixed name, and the tables that go there. */
public final class IndexTarget implements Target {
    /** Its last word keeps it apart from the index of a rebuild that starts in the same second. */
    private static final DateTimeFormatter FIRST = DateTimeFormatter.ofPattern(
                    "'-'uuuuMMdd-HHmmss'-first'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private final ElasticsearchCatalog catalog;
    private final SinkPlan plan;
    private final String name;
    private final List<Destination> destinations;
    private final Options options;
    private final IndexState planned;
    private final IndexLayout layout;
    private final IndexDocuments documents;

    public IndexTarget(ElasticsearchCatalog catalog, SinkPlan plan, List<Destination> destinations) {
        this.catalog = catalog;
        this.plan = plan;
        this.destinations = destinations;
        options = destinations.get(0).options();
        name = destinations.get(0).index().toString();
        planned = destinations.get(0).newIndex(name, SharedIndexRules.fields(destinations));
        layout = new IndexLayout(catalog, plan.folder(), name, destinations);
        documents = new IndexDocuments(catalog, new Authorship(plan.author(), destinations, false));
    }

    IndexState planned() {
        return planned;
    }

    IndexLayout layout() {
        return layout;
    }

    /** How many documents are not known to be this sink's, leaving out those that {@code unowned_rows} gives it. */
    long countForeign() {
        boolean takesUnowned = options.get(UnownedRows.OPTION) == UnownedRows.DELETE;
        return documents.count(claim -> takesUnowned ? claim == Claim.NONE : claim != Claim.OWN, Long.MAX_VALUE);
    }

    @Override
    public String describe() {
        return IndexIdentity.describe(name);
    }

    @Override
    public List<TableId> tables() {
        return destinations.stream()
                .map(destination -> destination.table().id())
                .toList();
    }

    @Override
    public TargetRows openRows() {
        return new IndexRows(
                documents, IndexIdentity.notedIn(plan.folder(), name).isPresent());
    }

    @Override
    public boolean exists() {
        return !catalog.indexes(name).isEmpty();
    }

    @Override
    public Optional<String> identity() {
        List<IndexState> indexes = catalog.indexes(name);
        return indexes.isEmpty()
                ? Optional.empty()
                : Optional.of(IndexIdentity.of(indexes).text());
    }

    @Override
    public boolean continues(String identity) {
        return IndexIdentity.of(catalog.indexes(name)).continues(IndexIdentity.parse(identity), isRevisited());
    }

    @Override
    public Optional<Instant> createdAt() {
        return catalog.indexes(name).stream()
                .map(index -> Instant.ofEpochMilli(
                        index.settings().path("creation_date").asLong()))
                .min(Comparator.naturalOrder());
    }

    @Override
    public boolean wasMadeByAWrite() {
        return catalog.indexes(name).stream()
                        .allMatch(index -> index.name().equals(name) && GuessedMappings.areAllOf(index))
                && catalog.holdsDocuments(name)
                && documents.count(claim -> claim != Claim.OWN, 1) == 0;
    }

    /** In a shared index, the documents that are plainly another job's do not count. */
    @Override
    public boolean holdsRows() {
        return documents.authorship().isShared()
                ? documents.count(claim -> !claim.isInPlace(), 1) > 0
                : catalog.holdsDocuments(name);
    }

    @Override
    public void checkSchema() {
        layout.checkFirstStart();
        check(table -> new PlannedTable(table, false));
        checkRowsComeOnce();
    }

    @Override
    public void checkSchemaToResume() {
        layout.checkResume();
        // The plan may be ahead of the index now.
        check(plan::tableFor);
    }

    @Override
    public boolean rewritesRowsToResume() {
        return layout.reindexes();
    }

    /** A failure does not fail the run: every write is safe by now. */
    @Override
    public void showWrites() {
        try {
            catalog.client().refresh(name);
        } catch (JobException | OutageException e) {
            UserLog.warn(e.getMessage() + "\n  Searches find the last rows after the index's next refresh.");
        }
    }

    private void check(Function<CatalogTable, PlannedTable> asPlanned) {
        List<IndexState> indexes = catalog.indexes(name);
        checkPipelines();
        List<String> faults = mismatches(indexes, asPlanned);
        indexes.stream()
                .flatMap(index -> destinations.get(0).routingFault(index, name).stream())
                .limit(1)
                .forEach(faults::add);
        if (indexes.size() > 1 && !indexes.get(0).isWriteIndexOf(name)) {
            faults.add("cannot write to alias \"" + name + "\": it has " + indexes.size()
                    + " indexes, and none takes its writes.\n  Set is_write_index on one.");
        }
        indexes.stream()
                .limit(1)
                .forEach(index -> index.writeBlock()
                        .ifPresent(block -> faults.add("cannot write to index \"" + index.name()
                                + "\": it is read-only.\n  Remove its setting " + block + ".")));
        if (isRevisited()) {
            indexes.stream().skip(1).forEach(index -> index.faultAsOlderOf(name).ifPresent(faults::add));
        }
        refuse(faults);
    }

    private void checkPipelines() {
        destinations.forEach(destination -> IngestPipeline.check(catalog.client(), plan, destination));
    }

    private void checkRowsComeOnce() {
        Optional<Destination> keyless =
                destinations.stream().filter(each -> each.ids().areGenerated()).findFirst();
        if (keyless.isPresent()
                && !options.has(SaveModes.DATA)
                && documents.count(Set.of(Claim.OWN, Claim.DOUBTFUL, Claim.RIVAL)::contains, 1) > 0) {
            throw new JobException(
                    keyless.get().cannotWrite()
                            + "\n  The table has no key, and the index holds documents of an earlier run, so rows could be there twice."
                            + "\n  Set data_save_mode to DROP_DATA to replace them or to APPEND_DATA to add to them, or name a key in primary_keys.");
        }
    }

    @Override
    public void checkCreatable() {
        List<IndexState> present = catalog.indexes(name);
        boolean ownAlias = options.get(SinkOptions.CREATE_ALIAS)
                && present.size() == 1
                && present.get(0).isMadeByRhumb();
        if (!ownAlias && present.stream().anyMatch(index -> !index.name().equals(name))) {
            throw new JobException("cannot recreate \"" + name + "\", which is an alias."
                    + "\n  Name the index itself, or empty it with data_save_mode = DROP_DATA.");
        }
        long foreign = documents.authorship().isShared() ? countForeign() : 0;
        if (foreign > 0) {
            throw options.refusal(
                    SaveModes.SCHEMA,
                    "cannot recreate " + describe() + ": it is shared, and " + foreign
                            + " of its documents are not known to be this job's."
                            + "\n  Use data_save_mode = DROP_DATA, which deletes only this job's, or delete the index yourself."
                            + " If they are this job's all the same, set unowned_rows = DELETE.");
        }
        refuse(mismatches(List.of(planned), table -> new PlannedTable(table, false)));
        checkPipelines();
        catalog.rehearse(planned);
    }

    @Override
    public void checkClearable() {
        if (documents.authorship().isShared() && options.get(UnownedRows.OPTION) == UnownedRows.FAIL) {
            long doubtful = documents.count(Set.of(Claim.DOUBTFUL, Claim.RIVAL, Claim.PEER)::contains, Long.MAX_VALUE);
            if (doubtful > 0) {
                throw options.refusal(
                        SaveModes.DATA,
                        "cannot tell whether DROP_DATA may delete " + doubtful + " documents of " + describe()
                                + ": their ids could be this job's, but an earlier release wrote them, or a job with another state folder."
                                + "\n  To leave them, set unowned_rows = KEEP on the sink. To delete them, set unowned_rows = DELETE.");
            }
        }
    }

    @Override
    public void create() {
        catalog.create(
                options.get(SinkOptions.CREATE_ALIAS)
                        ? planned.behindAlias(name + FIRST.format(Instant.now()))
                        : planned);
    }

    @Override
    public void drop() {
        catalog.indexes(name).forEach(index -> catalog.drop(index.name()));
    }

    @Override
    public void clear() {
        try (BulkPipeline pipeline = new BulkPipeline(catalog.client(), options)) {
            IndexEraser eraser = new IndexEraser(documents, pipeline);
            if (documents.authorship().isShared()) {
                eraser.eraseTables(Set.copyOf(tables()));
            } else {
                eraser.eraseIds(id -> true);
            }
        }
    }

    @Override
    public void claim(boolean filledBefore) {
        layout.apply();
    }

    @Override
    public void noteAnotherSink() {
        plan.noteNeighbour(name);
    }

    private boolean isRevisited() {
        return destinations.stream().anyMatch(plan::revisits);
    }

    private List<String> mismatches(List<IndexState> indexes, Function<CatalogTable, PlannedTable> asPlanned) {
        List<String> mismatches = new ArrayList<>();
        for (IndexState index : indexes) {
            for (Destination destination : destinations) {
                try {
                    var unused = new IndexSchema(destination, index, asPlanned.apply(destination.table()), Set.of());
                } catch (JobException e) {
                    mismatches.add(e.getMessage());
                }
            }
        }
        return mismatches;
    }

    private static void refuse(List<String> faults) {
        if (!faults.isEmpty()) {
            throw new JobException(String.join("\n  ", faults));
        }
    }
}
