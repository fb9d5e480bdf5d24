package rhumb.cdc.document.query;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.document.tree.Document;
import rhumb.cdc.sql.SqlSession;

/** Gives one thread views of documents' tables, each with queries that fit how those are defined in it. */
public final class DocumentViews {
    public interface Work {
        void run(DocumentQuery query) throws SQLException, InterruptedException;
    }

    private record Compiled(String definitions, DocumentQuery query) {}

    private final SqlSession session;
    private final Map<String, Compiled> compiled = new HashMap<>();

    public DocumentViews(SqlSession session) {
        this.session = session;
    }

    /** See {@link SqlSession#beginView}. After a failure the session must be closed. */
    public void inView(Document document, @Nullable String server, Work work)
            throws SQLException, InterruptedException {
        String definitions = session.beginView(document.tables(), server);
        Compiled known = compiled.get(document.name());
        if (known == null || !known.definitions.equals(definitions)) {
            known = new Compiled(definitions, new DocumentQuery(document, session));
            compiled.put(document.name(), known);
        }
        work.run(known.query);
        session.endView();
    }
}
