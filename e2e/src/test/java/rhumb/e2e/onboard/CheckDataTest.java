package rhumb.e2e.onboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import rhumb.e2e.Result;
import rhumb.e2e.Rhumb;
import rhumb.engine.check.DryRun;
import rhumb.engine.direct.TableFlow;
import rhumb.engine.jobfile.JobFile;
import rhumb.engine.jobfile.Variables;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.Planner;
import rhumb.spi.source.SourceRows;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

class CheckDataTest {
    private static final String SQUARE = "(0 0, 9 0, 9 9, 0 9, 0 0)";

    /** Longitude first. The servers say which they refuse. */
    private static final List<String> SHAPES = List.of(
            "POLYGON(" + SQUARE + ")",
            "POLYGON((0 0, 9 9, 9 0, 0 9, 0 0))",
            "POLYGON(" + SQUARE + ", (20 20, 21 20, 21 21, 20 20))",
            "POLYGON(" + SQUARE + ", (2 2, 3 2, 3 3, 2 2))",
            "POLYGON(" + SQUARE + ", (5 5, 12 5, 12 6, 5 5))",
            "POLYGON(" + SQUARE + ", (0 4, 3 3, 3 5, 0 4))",
            "POLYGON(" + SQUARE + ", (1 1, 8 1, 8 8, 1 8, 1 1), (3 3, 4 3, 4 4, 3 3))",
            "POLYGON(" + SQUARE + ", (1 1, 5 1, 5 5, 1 5, 1 1), (3 3, 7 3, 7 7, 3 7, 3 3))",
            "POLYGON(" + SQUARE + ", (0 4, 4 3, 9 4, 4 5, 0 4))",
            "POLYGON((0 0, 9 0, 9 9, 15 15, 9 9, 0 9, 0 0))",
            "POLYGON((0 0, 4 4, 8 0, 8 8, 4 4, 0 8, 0 0))",
            "POLYGON((0 0, 9 0, 9 9, 4 9, 6 5, 2 5, 4 9, 0 9, 0 0))",
            "POLYGON((0 0, 1 1, 2 2, 0 0))",
            "POLYGON((0 0, 1 1, 1 1, 0 0))",
            "POLYGON((0 0, 9 0, 9 0, 9 9, 0 0))",
            "POLYGON((170 0, -170 0, -170 9, 170 9, 170 0))",
            "POLYGON((170 0, -170 9, -170 0, 170 9, 170 0))",
            "POLYGON((0 80, 120 80, -120 80, 0 80))",
            "MULTIPOLYGON((" + SQUARE + "), ((5 5, 15 5, 15 15, 5 5)))",
            "GEOMETRYCOLLECTION(POINT(1 1), POLYGON((0 0, 9 9, 9 0, 0 9, 0 0)))",
            "GEOMETRYCOLLECTION EMPTY",
            "LINESTRING(0 0, 9 9, 9 0, 0 9)",
            "LINESTRING(1 1, 1 1)");

    @TempDir
    Path folder;

    @ParameterizedTest
    @MethodSource("rhumb.testing.TestServers#searchServers")
    void foreseesTheRowsThatTheServerRefuses(SearchClient search) {
        MySqlClient db = TestServers.mysql().newDatabase();
        db.execute("CREATE TABLE t (id INT PRIMARY KEY, code TEXT, shape GEOMETRY)");
        for (int id = 0; id < SHAPES.size(); id++) {
            db.update(
                    "INSERT INTO t VALUES (?, 'a', ST_GeomFromText(?, 4326, 'axis-order=long-lat'))",
                    id,
                    SHAPES.get(id));
        }
        db.execute(
                "INSERT INTO t VALUES (100, REPEAT('é', 16383), NULL), (101, REPEAT('é', 16384), NULL), (102, '', POINT(1, 1))");
        String index = search.newIndexName();
        search.put(
                index,
                "{\"mappings\": {\"properties\": {\"code\": {\"type\": \"keyword\"}, \"shape\": {\"type\": \"geo_shape\"}}}}");
        Rhumb job =
                Rhumb.job(folder, """
                env { dead_letter { path = "%s" } }
                source { Jdbc { %s, table_path = t } }
                sink { Elasticsearch { hosts = ["%s"], index = "%s" } }""".formatted(folder.resolve("letters"), Rhumb.connection(db), search.url(), index));

        Result check = CheckTest.check(job, "--data").assertFailed();
        assertThat(check.out())
                .contains(
                        ".t, key id=1: column \"shape\": the polygon crosses itself at longitude 4.5, latitude 4.5",
                        "key id=2: column \"shape\": a hole lies outside",
                        "key id=101: column \"code\"",
                        "key id=102: column \"shape\": the value has SRID 0",
                        "Nothing would stop the job from starting");
        assertThat(search.count(index)).isZero();
        assertThat(folder.resolve("letters")).doesNotExist();

        Set<String> foreseen = accepted(job);
        assertThat(check.out()).contains("It would refuse " + (SHAPES.size() + 3 - foreseen.size()) + " of 26 rows");
        job.run();
        Set<String> indexed = search.documents(index).keySet();
        assertThat(indexed).containsAll(foreseen).doesNotContain("1", "101", "102");
        if (search.equals(TestServers.openSearch())) {
            assertThat(foreseen).containsAll(indexed);
        }
    }

    private static Set<String> accepted(Rhumb job) {
        Set<String> ids = new HashSet<>();
        try (Plan plan = Planner.plan(JobFile.read(job.file(), new Variables(Map.of(), Map.of())), Optional.empty())) {
            DryRun dryRun = new DryRun(plan);
            TableFlow flow = dryRun.flows().get(0);
            dryRun.read(flow, SourceRows.ALL, (row, refusal) -> {
                if (refusal.isEmpty()) {
                    ids.add(String.valueOf(row.get(0)));
                }
            });
        }
        return ids;
    }
}
