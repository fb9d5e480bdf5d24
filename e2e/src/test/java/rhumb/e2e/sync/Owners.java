package rhumb.e2e.sync;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A document for each of the first depots of one table, with the depots of another that it owns. */
record Owners(Depots roots, Depots owned, String index) implements Mirror {
    private static final int ROOTS = 60;

    /** For the source's block. */
    String option() {
        return """
                documents.owners { table = %s, where = "id <= %s", fields = [id, stock]
                  many.owns { table = %s, on.id = owner, fields = [id, stock] } }
                """.formatted(roots.table(), ROOTS, owned.table());
    }

    @Override
    public List<String> differences() {
        Map<String, List<String>> expected = new HashMap<>();
        for (List<Object> row : roots.database()
                .query(
                        "SELECT r.id, r.stock, o.id, o.stock FROM %s r LEFT JOIN %s o ON o.owner = r.id WHERE r.id <= %s ORDER BY o.id"
                                .formatted(roots.table(), owned.table(), ROOTS))) {
            List<String> parts = expected.computeIfAbsent(
                    row.get(0).toString(), id -> new ArrayList<>(List.of(id + " " + row.get(1))));
            if (row.get(2) != null) {
                parts.add(row.get(2) + " " + row.get(3));
            }
        }
        Map<String, List<String>> found = new HashMap<>();
        roots.search()
                .documents(index)
                .forEach((id, document) -> found.put(
                        id,
                        Stream.concat(Stream.of(document), document.path("owns").valueStream())
                                .map(part -> part.get("id") + " " + part.get("stock"))
                                .toList()));
        return Mirror.differences("owners", expected, found);
    }
}
