package rhumb.connector.elasticsearch.verify;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rhumb.connector.elasticsearch.bulk.DocumentRepairs;
import rhumb.connector.elasticsearch.catalog.ElasticsearchCatalog;
import rhumb.connector.elasticsearch.client.Json;
import rhumb.connector.elasticsearch.document.Document;
import rhumb.connector.elasticsearch.document.DocumentVersions;
import rhumb.connector.elasticsearch.layout.IngestPipeline;
import rhumb.connector.elasticsearch.mapping.IndexState;
import rhumb.connector.elasticsearch.ownership.Authorship;
import rhumb.connector.elasticsearch.ownership.Authorship.Claim;
import rhumb.connector.elasticsearch.ownership.IndexDocuments;
import rhumb.connector.elasticsearch.plan.Destination;
import rhumb.connector.elasticsearch.plan.DocumentIds;
import rhumb.core.event.Row;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;
import rhumb.spi.verify.ColumnDifference;
import rhumb.spi.verify.Repair;
import rhumb.spi.verify.StoredRow;
import rhumb.spi.verify.TargetRows;
import rhumb.spi.verify.UnmatchableException;

/** The documents of one name, beside those that the sink would write. */
public final class IndexRows implements TargetRows {
    private static final int IDS_SAMPLED = 100;

    private record Writer(DocumentIds ids, Set<String> someIds) {}

    private final String name;
    private final Map<TableId, Writer> writers = new HashMap<>();

    private final Map<String, DataType> types = new HashMap<>();
    private final Authorship authorship;
    private final boolean isNoted;
    private final Map<TableId, Integer> tags = new HashMap<>();
    private final String scope;
    private final StoredDocuments stored;
    /** The fields that an ingest pipeline writes. */
    private final Set<String> ingested = new TreeSet<>();

    /** @param isNoted whether the state folder at hand is known to be that of the job that fills the index */
    public IndexRows(IndexDocuments documents, boolean isNoted) {
        ElasticsearchCatalog catalog = documents.catalog();
        authorship = documents.authorship();
        this.isNoted = isNoted;
        List<Destination> destinations = authorship.destinations();
        name = documents.name();
        List<IndexState> indexes = documents.hasFixedName() ? catalog.indexes(name) : List.of();
        if (documents.hasFixedName() && indexes.isEmpty()) {
            throw new JobException("it does not exist.\n  Run the job to make and fill it.");
        }
        indexes.forEach(IndexRows::requireWholeSource);
        Map<TableId, String> pipelines = new HashMap<>();
        for (Destination destination : destinations) {
            if (destination.ids().areGenerated()) {
                throw new UnmatchableException(destination.table().id()
                        + " has no key, so its documents have generated ids.\n  Name a key in primary_keys.");
            }
            destination.table().columns().forEach(column -> types.put(column.name(), column.type()));
            destination
                    .pipeline()
                    .ifPresent(pipeline -> pipelines.put(destination.table().id(), pipeline));
            writers.put(destination.table().id(), new Writer(destination.ids(), new HashSet<>()));
        }
        pipelines.values().stream()
                .distinct()
                .forEach(pipeline -> ingested.addAll(
                        IngestPipeline.read(catalog.client(), pipeline).writtenFields()));
        if (!ingested.isEmpty()) {
            UserLog.warn("the fields " + ingested + " of index \"" + name
                    + "\" are not compared, since its ingest pipeline writes them.");
        }
        DocumentRepairs repairs = new DocumentRepairs(catalog.client(), name, pipelines);
        stored = destinations.stream().anyMatch(Destination::isPlacedByRow)
                ? new PlacedDocuments(documents, isNoted, repairs)
                : new DocumentsById(documents, indexes, repairs);
        scope = indexes.stream().limit(1).map(IndexState::uuid).collect(Collectors.joining())
                + destinations.stream()
                        .map(destination -> destination.ids().prefix())
                        .distinct()
                        .sorted()
                        .toList();
    }

    @Override
    public List<String> keyColumns(TableId table) {
        return writer(table).ids().columns();
    }

    @Override
    public String keyOf(Row row) {
        Writer writer = writer(row.table().id());
        String id = writer.ids().of(row);
        if (writer.someIds().size() < IDS_SAMPLED) {
            writer.someIds().add(id);
        }
        return id;
    }

    @Override
    public byte[] contentOf(Row row) {
        return stored.contentOf(row);
    }

    @Override
    public List<List<String>> readingsOf(TableId table, String key) {
        return writer(table).ids().readingsOf(key);
    }

    @Override
    public void scan(Receiver receiver) {
        AtomicLong foreign = new AtomicLong();
        stored.scan(row -> {
            if (!claimOn(row).isInPlace()) {
                receiver.row(row);
            } else {
                foreign.incrementAndGet();
            }
        });
        if (foreign.get() > 0) {
            UserLog.warn("index \"" + name + "\" holds " + foreign
                    + " documents that lack the sink's id_prefix or have another job's tag. They are not taken for extra ones."
                    + (isNoted ? "" : "\n  If this job runs with another state folder, name that with --state."));
        }
    }

    @Override
    public boolean scanMayPause() {
        return true;
    }

    @Override
    public List<StoredRow> find(Collection<String> keys) {
        List<StoredRow> found = stored.find(keys);
        // A repair cannot tell a later write of the same tick, so what it writes must be read after that tick.
        DocumentVersions.awaitNextTick();
        return found;
    }

    /** Each field as its JSON, since anyone may have written it. */
    @Override
    public Map<Column, @Nullable Object> valuesOf(StoredRow row) {
        Map<Column, @Nullable Object> values = new LinkedHashMap<>();
        Json.parse(row.content())
                .properties()
                .forEach(field -> values.put(
                        Column.of(field.getKey(), BasicType.STRING).withOption(Column.JSON, true),
                        field.getValue().isNull() ? null : field.getValue().toString()));
        return values;
    }

    @Override
    public List<ColumnDifference> compare(byte[] expected, byte[] found) {
        return DocumentComparison.differences(expected, found, types, ingested);
    }

    @Override
    public Map<String, String> repair(List<Repair> wanted) {
        return stored.repair(wanted, table -> tags.computeIfAbsent(table, this::tagToWrite));
    }

    @Override
    public boolean isOwn(StoredRow row) {
        return claimOn(row) == Claim.OWN;
    }

    @Override
    public String scope() {
        return scope;
    }

    /** The client is the sink's. */
    @Override
    public void close() {}

    private Claim claimOn(StoredRow row) {
        return authorship.claimOn(Document.Key.parse(row.key()).id(), row.version(), table -> true);
    }

    /** Away from the job's state folder its tag is unknown, so a write takes that of the table's other documents. */
    private int tagToWrite(TableId table) {
        int own = authorship.tagOf(table);
        if (isNoted) {
            return own;
        }
        List<Integer> seen = stored.find(writer(table).someIds()).stream()
                .map(StoredRow::version)
                .filter(DocumentVersions::isTagged)
                .map(DocumentVersions::tagOf)
                .toList();
        return seen.contains(own)
                ? own
                : seen.stream()
                        .max(Comparator.comparing(tag -> Collections.frequency(seen, tag)))
                        .orElse(own);
    }

    private Writer writer(TableId table) {
        return requireNonNull(writers.get(table));
    }

    static void requireWholeSource(IndexState index) {
        JsonNode source = index.mappings().path("_source");
        JsonNode settings = index.settings();
        boolean isSyntheticByDefault =
                Set.of("logsdb", "time_series").contains(settings.path("mode").asText());
        String mode = settings.at("/mapping/source/mode").asText(isSyntheticByDefault ? "synthetic" : "stored");
        if (!mode.equalsIgnoreCase("stored")) {
            throw new UnmatchableException("its index.mapping.source.mode is " + mode
                    + ", so it does not give a document back as it was written.");
        } else if (!source.path("enabled").asBoolean(true)
                || !source.path("mode").asText("stored").equals("stored")
                || !source.path("includes").isEmpty()
                || !source.path("excludes").isEmpty()) {
            throw new UnmatchableException("its mapping does not keep the whole _source of a document.");
        }
    }
}
