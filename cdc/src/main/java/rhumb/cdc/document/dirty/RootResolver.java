package rhumb.cdc.document.dirty;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.document.dirty.DirtyDocument.Sweep;
import rhumb.cdc.document.dirty.Epochs.Epoch;
import rhumb.cdc.document.query.DocumentQuery;
import rhumb.cdc.document.query.DocumentViews;
import rhumb.cdc.document.tree.Join;
import rhumb.cdc.document.tree.Tuple;
import rhumb.cdc.fetch.BackgroundFetcher;
import rhumb.cdc.fetch.Worker;
import rhumb.cdc.sql.SqlSession;

/** Asks the database for the roots above changed rows, and for the pages of sweeps: one question at a time. */
final class RootResolver implements AutoCloseable {
    private static final int VALUES_PER_QUESTION = 500;
    private static final int PAGE = 2000;

    /** With values it is about those of one watch, and otherwise about the document's first sweep. */
    private record Question(
            DirtyDocument of,
            int watch,
            DirtyKeys values,
            @Nullable Sweep sweep) {}

    /** The values that have more than a page of roots each are not among the roots. */
    private record Found(List<Tuple> roots, List<Tuple> large, int answered) {}

    private final List<DirtyDocument> documents;
    private final DocumentViews views;
    private final BackgroundFetcher<Found> fetcher;
    private @Nullable Question asked;
    private int turn;

    RootResolver(List<DirtyDocument> documents, SqlSession session, Worker worker) {
        this.documents = documents;
        views = new DocumentViews(session);
        fetcher = new BackgroundFetcher<>(session, worker);
    }

    boolean hasAnswer() {
        return asked != null && fetcher.available().isDone();
    }

    /** Takes an answer that has come, and asks the next question. */
    void advance(@Nullable String server, int mostChanged) {
        Found found = asked == null ? null : fetcher.poll();
        if (found != null) {
            take(requireNonNull(asked), found);
            asked = null;
        }
        // The watches take turns, and a sweep has the root's, which needs no question.
        int turns =
                documents.stream().mapToInt(dirty -> dirty.unresolved.size()).sum();
        for (int tried = 0; asked == null && tried < turns; tried++) {
            turn = (turn + 1) % turns;
            int watch = turn;
            int document = 0;
            while (watch >= documents.get(document).unresolved.size()) {
                watch -= documents.get(document++).unresolved.size();
            }
            ask(documents.get(document), watch, server, mostChanged);
        }
    }

    private void ask(DirtyDocument dirty, int watch, @Nullable String server, int mostChanged) {
        Sweep sweep = watch == 0 ? dirty.sweeps.peek() : null;
        // A resync ends before the next sweep begins.
        if (sweep != null && DirtyDocument.sizeOf(dirty.swept) < PAGE && (dirty.resync == null || dirty.sweepsAll())) {
            asked = new Question(dirty, watch, new DirtyKeys(), sweep);
            List<Join> path = sweep.value() == null
                    ? List.of()
                    : dirty.document.watches().get(sweep.watch()).path();
            submit(
                    dirty,
                    server,
                    query -> new Found(
                            query.roots(path, Stream.ofNullable(sweep.value()).toList(), sweep.after(), PAGE),
                            List.of(),
                            0));
        } else if (!dirty.unresolved.get(watch).isEmpty() && DirtyDocument.sizeOf(dirty.changed) < mostChanged) {
            asked = new Question(dirty, watch, dirty.unresolved.get(watch).take(VALUES_PER_QUESTION), null);
            List<Tuple> values = asked.values.list();
            submit(
                    dirty,
                    server,
                    query -> resolve(query, dirty.document.watches().get(watch).path(), values));
        }
    }

    /** Answers for as many of the first values as have a page of roots between them. */
    private static Found resolve(DocumentQuery query, List<Join> path, List<Tuple> values) throws SQLException {
        for (int count = values.size(); ; count = (count + 3) / 4) {
            List<Tuple> roots = query.roots(path, values.subList(0, count), null, PAGE);
            if (roots.size() < PAGE) {
                return new Found(roots, List.of(), count);
            } else if (count == 1) {
                return new Found(List.of(), values.subList(0, 1), 1);
            }
        }
    }

    private interface Search {
        Found run(DocumentQuery query) throws SQLException;
    }

    private void submit(DirtyDocument dirty, @Nullable String server, Search search) {
        fetcher.submit("find the roots of the document " + dirty.document.name(), () -> {
            views.inView(dirty.document, server, query -> fetcher.put(search.run(query), 0));
            return false;
        });
    }

    @SuppressWarnings("ReferenceEquality") // A resync may have put an equal sweep in its place.
    private void take(Question question, Found found) {
        DirtyDocument dirty = question.of;
        Sweep sweep = question.sweep;
        if (sweep == null) {
            Epoch held = question.values.take(found.answered).drain();
            found.roots.forEach(root -> dirty.add(dirty.changed, root, held.hold()));
            found.large.forEach(value -> dirty.addSweep(new Sweep(question.watch, value, null, held.hold())));
            held.release();
            if (!question.values.isEmpty()) {
                // The rest keeps its place.
                question.values.addAll(dirty.unresolved.get(question.watch));
                dirty.unresolved.get(question.watch).addAll(question.values);
            }
        } else if (sweep == dirty.sweeps.peek()) {
            dirty.sweeps.remove();
            found.roots.forEach(
                    root -> dirty.add(dirty.swept, root, sweep.held().hold()));
            dirty.sweptRows += found.roots.size();
            if (found.roots.size() == PAGE) {
                dirty.sweeps.addFirst(new Sweep(sweep.watch(), sweep.value(), found.roots.get(PAGE - 1), sweep.held()));
            } else {
                sweep.held().release();
            }
        }
    }

    /** By watch, the document's values that a question is about. */
    Map<Integer, List<Tuple>> resolving(DirtyDocument dirty) {
        return asked != null && asked.of == dirty ? Map.of(asked.watch, asked.values.list()) : Map.of();
    }

    @Nullable
    CompletableFuture<Void> available() {
        return asked == null ? null : fetcher.available();
    }

    @Override
    public void close() {
        fetcher.close();
    }
}
