package rhumb.cdc.document;

import java.io.Serializable;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import rhumb.cdc.document.query.DocumentAdvice;
import rhumb.cdc.document.query.DocumentQuery;
import rhumb.cdc.document.query.DocumentRows;
import rhumb.cdc.document.tree.Document;
import rhumb.cdc.sql.Dialect;
import rhumb.cdc.sql.SqlSession;
import rhumb.core.event.Row;
import rhumb.core.event.Values;
import rhumb.core.table.TableId;
import rhumb.spi.TableSource;
import rhumb.spi.error.UserLog;
import rhumb.spi.source.Omission;
import rhumb.spi.source.RowReceiver;
import rhumb.spi.source.SourceRows;

/** The planned documents of one source. */
public record Documents(List<Document> all, Dialect dialect) implements Serializable {
    public Optional<Document> find(TableId id) {
        return all.stream().filter(document -> document.table().id().equals(id)).findFirst();
    }

    public Documents only(Set<TableId> ids) {
        return new Documents(
                all.stream()
                        .filter(document -> ids.contains(document.table().id()))
                        .toList(),
                dialect);
    }

    public List<TableId> tables() {
        return all.stream()
                .flatMap(document -> document.tables().stream())
                .distinct()
                .toList();
    }

    /** The columns of a table that lead from its rows to their documents. */
    public Set<String> linkingColumnsOf(TableId table) {
        return all.stream()
                .flatMap(document -> document.watches().stream())
                .filter(watch -> watch.table().equals(table))
                .flatMap(watch -> watch.columns().stream())
                .collect(Collectors.toSet());
    }

    public Optional<SourceRows> openRows(TableId id) {
        return find(id).map(document -> new DocumentRows(document, dialect.openSession()));
    }

    /** See {@link TableSource#whyAbsent}. */
    public Optional<Omission> whyAbsent(TableId id, List<String> columns, List<Object> key) {
        return find(id).filter(document -> document.root().where() != null && hasRoot(document, columns, key))
                .map(document -> new Omission("the document's where", /* isCertain= */ true));
    }

    private boolean hasRoot(Document document, List<String> columns, List<Object> key) {
        Document whole = new Document(
                document.root().withoutWhere(), document.table(), document.watches(), document.estimatedRoots());
        int[] places = document.table().indexesOf(columns);
        AtomicBoolean found = new AtomicBoolean();
        try (SourceRows rows = new DocumentRows(whole, dialect.openSession())) {
            rows.readKeys(columns, List.of(key), new RowReceiver() {
                @Override
                public void row(Row row) {
                    found.compareAndSet(
                            false,
                            Values.equal(
                                    key, IntStream.of(places).mapToObj(row::get).toList()));
                }

                @Override
                public void unreadable(Row partial, String reason) {
                    row(partial);
                }
            });
        }
        return found.get();
    }

    /** See {@link TableSource#explain}. */
    public List<String> explain(TableId id) {
        return find(id).map(document -> ask(session -> new DocumentQuery(document, session).explain()))
                .orElse(List.of());
    }

    /** See {@link TableSource#advise}. */
    public void advise() {
        all.forEach(document ->
                ask(session -> new DocumentAdvice(document, session).lines()).forEach(UserLog::info));
    }

    private interface Question {
        List<String> answer(SqlSession session) throws SQLException;
    }

    private List<String> ask(Question question) {
        SqlSession session = dialect.openSession();
        try (session) {
            return question.answer(session);
        } catch (SQLException e) {
            throw session.failure("look at the tables of a document", e);
        }
    }
}
