package rhumb.connector.elasticsearch;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import rhumb.connector.elasticsearch.Authorship.Claim;
import rhumb.connector.elasticsearch.bulk.BulkPipeline;
import rhumb.connector.elasticsearch.bulk.BulkRoute;
import rhumb.connector.elasticsearch.client.Retries;
import rhumb.connector.elasticsearch.document.DocumentList;
import rhumb.core.event.Values;
import rhumb.core.table.TableId;
import rhumb.spi.error.OutageException;
import rhumb.spi.error.UserLog;
import rhumb.spi.resync.UnownedRows;

/**
 * Deletes documents one by one, so that the index, its settings and its aliases stay. Every server can do that. Each
 * method covers all that the pipeline was given so far, returns once the documents are gone, and can be called again.
 */
final class IndexEraser {
    private interface Pass {
        void over(DocumentList list) throws InterruptedException;
    }

    private final IndexDocuments documents;
    private final Authorship authorship;
    private final BulkPipeline pipeline;
    private final UnownedRows unowned;
    private final Map<Claim, Long> spared = new EnumMap<>(Claim.class);
    private boolean hasSeveralIndexes;

    IndexEraser(IndexDocuments documents, BulkPipeline pipeline) {
        this.documents = documents;
        this.pipeline = pipeline;
        authorship = documents.authorship();
        unowned = authorship.destinations().get(0).options().get(UnownedRows.OPTION);
    }

    /** Whoever wrote them. */
    void eraseIds(Predicate<String> chosen) throws InterruptedException {
        erase(list -> {
            BulkRoute plain = route(list, Optional.empty());
            list.visit(document -> !chosen.test(document.id()) || delete(list, plain, document));
        });
    }

    /** The documents of these tables. */
    void eraseTables(Set<TableId> tables) throws InterruptedException {
        erase(list -> {
            BulkRoute plain = route(list, Optional.empty());
            list.visit(document -> deleteIfOwn(list, plain, document, tables::contains));
        });
        accountForSpared(tables);
    }

    /** The documents that each table has not written since its mark. */
    void eraseUnwritten(Map<TableId, ResyncMark> marks) throws InterruptedException {
        erase(list -> {
            BulkRoute plain = route(list, Optional.empty());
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
                            document -> deleteIfOwn(list, plain, document, table -> {
                                ResyncMark mark = marks.get(table);
                                return mark != null && !document.position().isAfter(mark.endOf(uuid, shard));
                            }));
                }
            }
        });
        accountForSpared(marks.keySet());
    }

    private void erase(Pass pass) throws InterruptedException {
        Retries retries = documents.catalog().client().newRetries();
        while (true) {
            pipeline.flush();
            spared.clear();
            try {
                List<DocumentList> lists = documents.lists();
                hasSeveralIndexes = lists.size() > 1 || !documents.hasFixedName();
                for (DocumentList list : lists) {
                    pass.over(list);
                }
                pipeline.flush();
                return;
            } catch (OutageException e) {
                pipeline.throwIfFailed();
                retries.pause(e);
            }
        }
    }

    private boolean deleteIfOwn(
            DocumentList list, BulkRoute plain, DocumentList.Entry document, Predicate<TableId> tables)
            throws InterruptedException {
        Claim claim = documents.claimOn(list, document, tables);
        boolean mayBeOfAnotherTable = claim == Claim.DOUBTFUL && authorship.couldMake(document.id(), tables.negate());
        if (claim == Claim.OWN || (unowned == UnownedRows.DELETE && claim != Claim.NONE && !mayBeOfAnotherTable)) {
            return delete(list, plain, document);
        }
        spared.merge(claim, 1L, Long::sum);
        return true;
    }

    private boolean delete(DocumentList list, BulkRoute plain, DocumentList.Entry document)
            throws InterruptedException {
        pipeline.deleteUnchanged(
                document.routing().isPresent() ? route(list, document.routing()) : plain,
                document.id(),
                document.version());
        return true;
    }

    private BulkRoute route(DocumentList list, Optional<String> routing) {
        // The user's privileges may be on an alias alone.
        return BulkRoute.ofFound(
                hasSeveralIndexes ? list.index().name() : documents.name(),
                routing,
                (id, document) -> "the deletion of document " + Values.describe(id));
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
                    SharedIndex.mayMeet(authorship.destinations()));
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
