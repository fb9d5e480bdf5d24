package rhumb.cdc.document.query;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import rhumb.cdc.document.tree.Document;
import rhumb.cdc.document.tree.Tuple;
import rhumb.cdc.sql.SqlSession;
import rhumb.cdc.value.Unreadable;
import rhumb.spi.error.JobException;
import rhumb.spi.source.RowReceiver;
import rhumb.spi.source.SourceRows;

/** A document's present rows, for whatever reads them with no log. */
public final class DocumentRows implements SourceRows {
    private static final int BATCH = 500;

    private final Document document;
    private final SqlSession session;
    private final DocumentViews views;

    public DocumentRows(Document document, SqlSession session) {
        this.document = document;
        this.session = session;
        views = new DocumentViews(session);
    }

    @Override
    public void read(long limit, RowReceiver receiver) {
        read(limit, () -> {}, receiver);
    }

    /** A batch is a small step as it is. */
    @Override
    public void readInSteps(int rows, Runnable pause, RowReceiver receiver) {
        read(ALL, pause, receiver);
    }

    private void read(long limit, Runnable pause, RowReceiver receiver) {
        List<Tuple> page = new ArrayList<>();
        for (long left = limit; left > 0; left -= BATCH) {
            Tuple after = page.isEmpty() ? null : page.get(page.size() - 1);
            int wanted = (int) Math.min(left, BATCH);
            page.clear();
            inView(query -> {
                page.addAll(query.roots(List.of(), List.of(), after, wanted));
                give(query, page, receiver);
            });
            if (page.size() < BATCH) {
                return;
            }
            pause.run();
        }
    }

    @Override
    public void readKeys(List<String> columns, List<List<Object>> keys, RowReceiver receiver) {
        List<String> own = document.table().primaryKeyColumns();
        if (!columns.containsAll(own)) {
            read(ALL, receiver);
            return;
        }
        int[] places = own.stream().mapToInt(columns::indexOf).toArray();
        List<Tuple> wanted = keys.stream()
                .map(key -> Tuple.of(key.toArray(), places))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        for (int first = 0; first < wanted.size(); first += BATCH) {
            List<Tuple> some = wanted.subList(first, Math.min(wanted.size(), first + BATCH));
            inView(query -> give(query, some, receiver));
        }
    }

    private void give(DocumentQuery query, List<Tuple> keys, RowReceiver receiver)
            throws SQLException, InterruptedException {
        query.read(keys, (key, values, bytes) -> {
            if (values != null) {
                Unreadable.give(document.table(), values, receiver);
            }
        });
    }

    private void inView(DocumentViews.Work work) {
        try {
            views.inView(document, null, query -> {
                requirePlanned(document, query);
                work.run(query);
            });
        } catch (SQLException e) {
            throw session.failure("read the document " + document.name(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new JobException("stopped while reading the document " + document.name() + ".", e);
        }
    }

    public static void requirePlanned(Document document, DocumentQuery query) {
        if (!query.table().equals(document.table())) {
            throw new JobException("cannot read the document " + document.name()
                    + ": its columns have changed since the job was planned.\n  Run the command again.");
        }
    }

    @Override
    public void close() {
        session.close();
    }
}
