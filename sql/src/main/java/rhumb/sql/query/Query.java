package rhumb.sql.query;

import java.util.List;
import org.jspecify.annotations.Nullable;
import rhumb.core.table.TableId;
import rhumb.sql.syntax.Span;
import rhumb.sql.syntax.Syntax;

/** What gives rows, before its names are resolved. */
sealed interface Query {
    Span span();

    /** A file, a folder or a glob. */
    record FileSource(String path, Span span) implements Query {}

    record StoredTable(TableId id, Span span) implements Query {}

    record ValueRows(List<List<Syntax>> rows, Span span) implements Query {}

    record UnionAll(List<Query> parts, Span span) implements Query {}

    /** A SELECT. */
    record Selection(
            boolean distinct,
            List<Item> items,
            From from,
            @Nullable Syntax where,
            List<Syntax> groupBy,
            @Nullable Syntax having,
            Page page,
            Span span)
            implements Query {}

    /**
     * A FROM clause.
     *
     * @param qualifiers what may stand before a column's name
     * @param columnNames new names for the first columns
     */
    record From(Query source, List<String> qualifiers, List<String> columnNames) {}

    /** For a star, the name is its qualifier, or empty. */
    record Item(Syntax value, String name) {}

    /** ORDER BY, OFFSET and LIMIT. */
    record Page(List<Order> orderBy, long offset, long limit) {
        static final Page ALL = new Page(List.of(), 0, Long.MAX_VALUE);
    }

    record Order(Syntax value, boolean descending, boolean nullsFirst) {}
}
