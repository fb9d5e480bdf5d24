package rhumb.connector.elasticsearch.ownership;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import rhumb.connector.elasticsearch.bulk.ActionLine;
import rhumb.connector.elasticsearch.bulk.BulkPipeline;
import rhumb.connector.elasticsearch.client.Retries;
import rhumb.connector.elasticsearch.document.Document;
import rhumb.connector.elasticsearch.document.DocumentList;
import rhumb.connector.elasticsearch.ownership.Authorship.Claim;
import rhumb.connector.elasticsearch.plan.SharedIndexRules;
import rhumb.core.table.TableId;
import rhumb.spi.error.OutageException;
import rhumb.spi.error.UserLog;
import rhumb.spi.resync.UnownedRows;

/**
 * Deletes documents one by one, so that the index, its settings and its aliases stay. Every server can do that. Each
 * method covers all that the pipeline was given so far, returns once the documents are gone, and can be called again.
 */
public final class IndexEraser {
    private final IndexDocuments documents;
    private final Authorship authorship;
    private final BulkPipeline pipeline;
    private final UnownedRows unowned;
    private final Map<Claim, Long> spared = new EnumMap<>(Claim.class);

    /** The name by which to delete in the index that is being gone through. */
    private String place = "";

    public IndexEraser(IndexDocuments documents, BulkPipeline pipeline) {
        this.documents = documents;
        this.pipeline = pipeline;
        authorship = documents.authorship();
        unowned = documents.destination().options().get(UnownedRows.OPTION);
    }

    /** Whoever wrote them. */
    public void eraseIds(Predicate<String> chosen) {
        erase(list -> list.visit(document -> !chosen.test(document.key().id()) || delete(document)));
    }

    /** The documents of these tables. */
    public void eraseTables(Set<TableId> tables) {
        erase(list -> list.visit(document -> deleteIfOwn(document, tables::contains)));
        accountForSpared(tables);
    }

    /** The documents that each table has not written since its mark. */
    void eraseUnwritten(Map<TableId, ResyncMark> marks) {
        erase(list -> {
            String uuid = list.index().uuid();
            for (int next = 0; next < list.shards(); next++) {
                int shard = next;
                long last = marks.values().stream()
                        .mapToLong(mark -> mark.endOf(uuid, shard).seqNo())
                        .max()
                        .orElseThrow();
                if (last >= 0) {
                    list.visitUpTo(
                            shard,
                            last,
                            document -> deleteIfOwn(document, table -> {
                                ResyncMark mark = marks.get(table);
                                return mark != null && !document.position().isAfter(mark.endOf(uuid, shard));
                            }));
                }
            }
        });
        accountForSpared(marks.keySet());
    }

    private void erase(Consumer<DocumentList> pass) {
        Retries retries = documents.catalog().client().newRetries();
        while (true) {
            pipeline.flush();
            spared.clear();
            try {
                List<DocumentList> lists = documents.lists();
                for (DocumentList list : lists) {
                    // The user's privileges may be on an alias alone.
                    place = lists.size() > 1 ? list.index().name() : list.name();
                    pass.accept(list);
                }
                pipeline.flush();
                return;
            } catch (OutageException e) {
                pipeline.throwIfFailed();
                retries.pause(e);
            }
        }
    }

    private boolean deleteIfOwn(Document document, Predicate<TableId> tables) {
        Claim claim = documents.claimOn(document, tables);
        boolean mayBeOfAnotherTable =
                claim == Claim.DOUBTFUL && authorship.couldMake(document.key().id(), tables.negate());
        if (claim == Claim.OWN || (unowned == UnownedRows.DELETE && claim != Claim.NONE && !mayBeOfAnotherTable)) {
            return delete(document);
        }
        spared.merge(claim, 1L, Long::sum);
        return true;
    }

    private boolean delete(Document document) {
        Document.Key key = document.key();
        pipeline.delete(ActionLine.pinned(place, key.routing(), document.version()), key.id());
        return true;
    }

    private void accountForSpared(Set<TableId> tables) {
        String index = "index \"" + documents.name() + "\"";
        String subject =
                tables.size() == 1 ? tables.iterator().next().toString() : "each of " + tables.size() + " tables";
        long doubtful = spared.getOrDefault(Claim.DOUBTFUL, 0L);
        if (doubtful > 0 && unowned != UnownedRows.KEEP) {
            throw UnownedRows.refusal(
                    index,
                    subject,
                    doubtful,
                    "an earlier release wrote them without their job's tag, and other tables may have such ids",
                    SharedIndexRules.meeting(authorship.destinations()).isPresent());
        }
        long others = spared.getOrDefault(Claim.RIVAL, 0L) + spared.getOrDefault(Claim.STRANGE, 0L);
        if (others > 0 && unowned == UnownedRows.FAIL) {
            UserLog.warn(index + " keeps " + others + (others == 1 ? " document" : " documents")
                    + " that a person or another job wrote, and that " + subject + " does not have."
                    + (documents.hasFixedName()
                            ? "\n  rhumb verify lists them, and with --repair --delete-others deletes them."
                            : "\n  To delete them, set unowned_rows = DELETE and run with --from-scratch."));
        }
    }
}
