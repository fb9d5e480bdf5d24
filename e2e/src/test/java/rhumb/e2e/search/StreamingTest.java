package rhumb.e2e.search;

import static org.assertj.core.api.Assertions.assertThat;
import static rhumb.e2e.search.SearchJobs.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Rhumb;
import rhumb.e2e.Running;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;
import rhumb.testing.SearchProxy;
import rhumb.testing.TestServers;

/** Changes in MySQL, followed all the way to the index. */
class StreamingTest {
    /** A value of each of the eight types, with X where a test moves it. */
    private static final Map<String, String> SHAPES = Map.of(
            "point", "POINT(X 1)",
            "linestring", "LINESTRING(X 1,9 9)",
            "polygon", "POLYGON((X 1,9 1,9 9,X 1))",
            "multipoint", "MULTIPOINT((X 1),(9 9))",
            "multilinestring", "MULTILINESTRING((X 1,9 9),(20 20,21 21))",
            "multipolygon", "MULTIPOLYGON(((X 1,9 1,9 9,X 1)),((20 20,21 20,21 21,20 20)))",
            "geometrycollection", "GEOMETRYCOLLECTION(POINT(X 1),LINESTRING(20 20,21 21))",
            "geometry", "POINT(X 1)");

    @TempDir
    private Path folder;

    private final MySqlClient mysql = TestServers.mysql().newDatabase();
    private final SearchClient openSearch = TestServers.openSearch();
    private final String index = openSearch.newIndexName();

    private static String eachType(String pattern) {
        return SHAPES.keySet().stream()
                .map(type -> pattern.replace("TYPE", type))
                .collect(Collectors.joining(", "));
    }

    private static String shapesAt(int x) {
        return SHAPES.entrySet().stream()
                .map(shape -> "`%s` = ST_GeomFromText('%s', 4326, 'axis-order=long-lat')"
                        .formatted(shape.getKey(), shape.getValue().replace("X", "" + x)))
                .collect(Collectors.joining(", "));
    }

    private void awaitShapes(Running job) {
        Map<String, JsonNode> expected = new HashMap<>();
        for (String row : mysql.column(
                String.class,
                "SELECT JSON_OBJECT('id', id, %s) FROM t".formatted(eachType("'TYPE', ST_AsGeoJSON(`TYPE`)")))) {
            ObjectNode document = (ObjectNode) SearchClient.json(row);
            if (document.hasNonNull("point")) {
                document.set(
                        "point",
                        json("{'lon': %s, 'lat': %s}"
                                .formatted(document.at("/point/coordinates/0"), document.at("/point/coordinates/1"))));
            }
            expected.put(document.get("id").asText(), document);
        }
        job.await("the index has " + expected, () -> openSearch.documents(index).equals(expected));
    }

    @Test
    void eachSpatialTypeFollowsEveryChangeThroughAnOutageAndOtherIdsCannotResume() throws IOException {
        mysql.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, %s)".formatted(eachType("`TYPE` TYPE SRID 4326")),
                "INSERT INTO t SET id = 1, " + shapesAt(1),
                "INSERT INTO t SET id = 2");

        try (SearchProxy front = SearchProxy.before(openSearch)) {
            String sink =
                    "OpenSearch { hosts = \"%s\", index = \"%s\", max_retry_count = 1 }".formatted(front.url(), index);
            Rhumb rhumb = SearchJobs.streaming(folder, mysql, "", sink);
            try (Running job = rhumb.start()) {
                awaitShapes(job);
                // One more than the writer retries, so the job restarts.
                AtomicInteger attempts = new AtomicInteger();
                front.onBulk(bulk ->
                        attempts.incrementAndGet() <= 2 ? new SearchProxy.Response(503, "") : front.forward(bulk));
                for (String change : List.of(
                        "INSERT INTO t SET id = 3, " + shapesAt(3),
                        "UPDATE t SET id = 4, %s WHERE id = 1".formatted(shapesAt(4)),
                        "UPDATE t SET %s WHERE id = 2".formatted(shapesAt(-2)),
                        "DELETE FROM t WHERE id = 3")) {
                    mysql.execute(change);
                    awaitShapes(job);
                }
                assertThat(job.stop().assertDone().err()).contains("answers HTTP 503", "Trying again");
            }
            rhumb.edit(Files.readString(rhumb.file()).replace("max_retry_count = 1", "id_prefix = t"))
                    .runUntilCaughtUp()
                    .assertRefused("id_prefix");
        }

        for (String type : SHAPES.keySet()) {
            assertThat(openSearch.mapping(index).get(type).get("type").asText())
                    .isEqualTo(type.equals("point") ? "geo_point" : "geo_shape");
            String box = "{'geo_bounding_box': {'%s': {'left': -3, 'right': 3.5, 'top': 2, 'bottom': 0}}}";
            assertThat(openSearch.ids(index, json(box.formatted(type))))
                    .as(type)
                    .containsExactly("2");
        }
    }

    @Test
    void schemaChangesAndATruncationReachTheIndexInOrderWithTheRows() {
        mysql.execute(
                "CREATE TABLE t (id INT PRIMARY KEY, n INT, price DECIMAL(6,2))",
                "INSERT INTO t (id) VALUES (1), (2), (3)");
        Rhumb rhumb = SearchJobs.streaming(
                folder,
                mysql,
                "schema-changes.enabled = true, on_truncate = apply",
                SearchJobs.sink(openSearch, index, ""));
        rhumb.runUntilCaughtUp().assertDone();
        mysql.execute(
                "INSERT INTO t (id) VALUES (4)",
                "TRUNCATE t",
                "INSERT INTO t (id, n) VALUES (2, 2)",
                "ALTER TABLE t ADD day DATE AFTER id, MODIFY n BIGINT, MODIFY price DECIMAL(30,2)",
                "INSERT INTO t VALUES (5, '1000-01-01', 5000000000, 1234567890123456789.01)",
                "ALTER TABLE t RENAME COLUMN n TO m",
                "INSERT INTO t (id, m) VALUES (6, 6)");
        assertThat(rhumb.runUntilCaughtUp().assertDone().err())
                .contains("Documents keep every digit, but searches see rounded values");
        assertThat(openSearch.documents(index)).containsOnlyKeys("2", "5", "6");
        assertThat(openSearch.source(index, "5"))
                .hasValue("{\"id\":5,\"day\":\"1000-01-01\",\"m\":5000000000,\"price\":1234567890123456789.01}");
        assertThat(openSearch.mapping(index).at("/m/type").asText()).isEqualTo("long");
    }
}
