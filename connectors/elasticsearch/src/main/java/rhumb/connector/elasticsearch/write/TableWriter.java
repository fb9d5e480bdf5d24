package rhumb.connector.elasticsearch.write;

import java.io.IOException;
import java.util.Objects;
import java.util.stream.Stream;
import rhumb.connector.elasticsearch.bulk.ActionLine;
import rhumb.connector.elasticsearch.bulk.BulkPipeline;
import rhumb.connector.elasticsearch.plan.Destination;
import rhumb.connector.elasticsearch.plan.DocumentIds;
import rhumb.connector.elasticsearch.write.TableIndexes.OpenIndex;
import rhumb.core.event.Row;
import rhumb.core.event.RowKind;
import rhumb.core.json.JsonBuffer;
import rhumb.core.table.CatalogTable;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.error.JobException;
import rhumb.spi.letters.LetterWriter;
import rhumb.spi.sink.KeyedWriter;

/** Writes the rows of one schema of one table. */
final class TableWriter implements KeyedWriter {
    private static final int LARGEST_KEPT_BUFFER = 1 << 20;

    private final Destination destination;
    private final DocumentIds ids;
    private final TableIndexes indexes;
    private final BulkPipeline pipeline;
    private final LetterWriter letters;
    private final GeneratedIds generatedIds;

    /** The positions of the columns that make a document's id and its index's name. */
    private final int[] address;

    private CatalogTable lastSeen;
    private JsonBuffer document = new JsonBuffer();
    private boolean written;

    TableWriter(
            Destination destination,
            TableIndexes indexes,
            BulkPipeline pipeline,
            LetterWriter letters,
            GeneratedIds generatedIds) {
        this.destination = destination;
        this.indexes = indexes;
        this.pipeline = pipeline;
        this.letters = letters;
        this.generatedIds = generatedIds;
        ids = destination.ids();
        lastSeen = destination.table();
        address = lastSeen.indexesOf(Stream.concat(ids.columns().stream(), destination.index().columns().stream())
                .toList());
    }

    Destination destination() {
        return destination;
    }

    @SuppressWarnings(
            "ReferenceEquality") // A stream's rows share their table's instance, which spares comparing schemas.
    boolean takes(CatalogTable table) {
        if (table != lastSeen && table.equals(lastSeen)) {
            lastSeen = table;
        }
        return table == lastSeen;
    }

    void write(Row row) throws IOException, InterruptedException {
        written = true;
        if (ids.areGenerated() && row.kind() != RowKind.INSERT) {
            throw refusal(
                    row,
                    new RefusedValueException("the table has no key by which to find the document. Set primary_keys"));
        }
        write(row, letters);
    }

    /** Called once the rows so far are acknowledged. */
    void checkIndexStillThere() {
        if (written) {
            indexes.checkStillThere();
            written = false;
        }
    }

    @Override
    public void put(Row row) {
        String id = ids.of(row, generatedIds);
        OpenIndex index = indexes.of(row);
        document.clear();
        index.documents().write(row, document);
        pipeline.index(index.action(), id, document, letters.keeps() ? row : null);
        deleteOlder(index, id);
        if (document.size() > LARGEST_KEPT_BUFFER) {
            document = new JsonBuffer();
        }
    }

    @Override
    public void delete(Row row) {
        String id = ids.of(row);
        OpenIndex index = indexes.of(row);
        pipeline.delete(index.action(), id);
        deleteOlder(index, id);
    }

    @Override
    public boolean moves(Row update) {
        Row before = update.before();
        for (int column : address) {
            if (!Objects.deepEquals(before.get(column), update.get(column))) {
                return !isSamePlace(before, update);
            }
        }
        return false;
    }

    @Override
    public JobException refusal(Row row, RefusedValueException reason) {
        if (!letters.keeps()) {
            // The rows before this one are good, so the index should not depend on how they were batched.
            pipeline.flush();
        }
        return new JobException(
                "cannot write " + row.describe() + " to index \"" + destination.index() + "\"\n  " + reason.getMessage()
                        + ".",
                reason);
    }

    /** Two values may name one index, as when only their case differs. */
    private boolean isSamePlace(Row one, Row other) {
        try {
            return ids.of(one).equals(ids.of(other))
                    && destination.index().of(one).equals(destination.index().of(other));
        } catch (RefusedValueException e) {
            return false;
        }
    }

    private void deleteOlder(OpenIndex index, String id) {
        for (ActionLine older : index.older()) {
            pipeline.delete(older, id);
        }
    }
}
