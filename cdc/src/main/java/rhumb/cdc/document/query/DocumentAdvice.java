package rhumb.cdc.document.query;

import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import rhumb.cdc.document.tree.Document;
import rhumb.cdc.document.tree.Join;
import rhumb.cdc.document.tree.Node;
import rhumb.cdc.document.tree.Watch;
import rhumb.cdc.sql.SqlSession;
import rhumb.core.table.TableId;
import rhumb.spi.error.UserLog;

/** What would make a document slow to keep, or fail one. */
public record DocumentAdvice(Document document, SqlSession session) {
    /** Warns of each missing index, and returns what else there is to say. */
    public List<String> lines() throws SQLException {
        Map<TableId, Set<List<String>>> searched = new LinkedHashMap<>();
        for (Watch watch : document.watches()) {
            for (Join join : watch.path()) {
                searched.computeIfAbsent(join.inner(), table -> new LinkedHashSet<>())
                        .add(join.innerColumns());
                searched.computeIfAbsent(join.outer(), table -> new LinkedHashSet<>())
                        .add(join.outerColumns());
            }
        }
        warnOfDoubtfulOnes(document.root());
        boolean indexed = true;
        for (Map.Entry<TableId, Set<List<String>>> table : searched.entrySet()) {
            for (List<String> columns : table.getValue()) {
                if (!session.table(table.getKey()).isIndexed(columns)) {
                    indexed = false;
                    warn(table.getKey(), columns);
                }
            }
        }
        // Without its indexes the estimate itself might run for hours.
        return indexed ? largestFanOut() : List.of();
    }

    private void warnOfDoubtfulOnes(Node node) throws SQLException {
        for (Join join : node.joins()) {
            if (node.shape() == Node.Shape.ONE
                    && node.where() == null
                    && !session.table(join.inner()).table().isUniqueBy(join.innerColumns())) {
                UserLog.warn(
                        "one " + node.name() + " finds rows of " + join.inner() + " by "
                                + String.join(", ", join.innerColumns())
                                + ", which is no unique key, and a second row fails the document.\n  Make it a many, or narrow it with where.");
            }
        }
        for (Node child : node.children()) {
            warnOfDoubtfulOnes(child);
        }
    }

    private void warn(TableId table, List<String> columns) {
        UserLog.warn("the document " + document.name() + " finds rows of " + table + " by " + String.join(", ", columns)
                + ", with no index, so each change reads the whole table.\n  CREATE INDEX "
                + session.quote(table.table() + "_" + String.join("_", columns)) + " ON " + session.quote(table) + " ("
                + columns.stream().map(session::quote).collect(Collectors.joining(", ")) + ");");
    }

    private List<String> largestFanOut() throws SQLException {
        RootFinder roots = new RootFinder(document.root(), document.rootKey(), session);
        long most = 1;
        Watch widest = null;
        for (Watch watch : document.watches()) {
            long fanOut = watch.path().isEmpty() ? 1 : roots.largestFanOut(watch);
            if (fanOut > most) {
                most = fanOut;
                widest = watch;
            }
        }
        return List.of(
                widest == null
                        ? "A change to one row rewrites one document of " + document.name() + "."
                        : String.format(
                                Locale.ROOT,
                                "A change to one row of %s rewrites up to about %,d documents of %s.",
                                widest.table(),
                                most,
                                document.name()));
    }
}
