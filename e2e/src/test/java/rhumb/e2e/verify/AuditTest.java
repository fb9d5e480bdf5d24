package rhumb.e2e.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Rhumb;
import rhumb.engine.status.AuditStatus.State;
import rhumb.engine.status.AuditStatus.TargetAudit;
import rhumb.engine.status.StatusReader;
import rhumb.testing.Await;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;
import rhumb.testing.SearchProxy;
import rhumb.testing.TestServers;

/** The standing audit of a job from MySQL into an index. */
class AuditTest {
    private static final String UNLOGGED = "SET sql_log_bin = 0";

    @TempDir
    Path folder;

    private final MySqlClient mysql = Jobs.places();
    private final SearchClient search = TestServers.openSearch();
    private final String index = search.newIndexName();

    @Test
    void whatNoLogShowsIsMendedAmidWritesAndNothingElseIsReported() throws IOException {
        Rhumb job = Rhumb.job(folder, text(Audited.quick(""), "schema-changes.enabled = true"));
        TargetAudit last;
        try (Audited audit = Audited.start(job, "--metrics", "0")) {
            audit.awaitProof();
            try (SteadyWrites unused = new SteadyWrites(mysql)) {
                audit.awaitProof();
                mysql.execute(
                        UNLOGGED, "UPDATE places SET name = 'unseen' WHERE id = 1", "DELETE FROM places WHERE id = 2");
                search.delete("/" + index + "/_doc/3");
                audit.awaitProof();
                mysql.execute("ALTER TABLE places ADD stars INT DEFAULT 5");
                audit.awaitProof();
            }
            assertThat(nameOf(1)).isEqualTo("unseen");
            assertThat(search.document(index, "2")).isEmpty();
            assertThat(search.document(index, "3").orElseThrow().get("stars").asInt())
                    .isEqualTo(5);
            assertThat(audit.findings())
                    .containsExactlyInAnyOrder(
                            "different key id=1 [name] mended", "extra key id=2 mended", "missing key id=3 mended");
            assertThat(metrics(audit))
                    .containsPattern("rhumb_audit_repaired_rows_total\\{.*} 3\n")
                    .containsPattern("rhumb_audit_proven_equal_timestamp_seconds\\{.*\\.places\"} [1-9]");
            assertThat(audit.running().stop().assertDone().err())
                    .contains("The audit of index \"" + index + "\" found")
                    .doesNotContain("cannot");
            last = audit.only();
        }
        assertThat(job.startCommand("status").awaitEnd().assertDone().out())
                .contains(".places in index \"" + index + "\": proven equal", "missing key id=3 in index");

        // An edit of the audit's options leaves it the same job.
        job.edit(text("env { job.mode = STREAMING, audit { mode = report } }", "schema-changes.enabled = true"));
        try (Audited audit = Audited.start(job)) {
            audit.running()
                    .await(
                            "the next run's audit",
                            () -> StatusReader.read(job.state())
                                    .filter(status -> status.audit() != null
                                            && !status.audit().repairs())
                                    .isPresent());
            assertThat(audit.only()).isEqualTo(last);
            assertThat(audit.findings()).hasSize(3);
            assertThat(audit.running().stop().assertDone().err()).contains("Resuming from");
        }
    }

    @Test
    void tooManyDeletionsWaitForTheOperatorAndAStrangersDocumentIsOnlyReported() {
        Rhumb job = Rhumb.job(folder, text(Audited.quick(""), ""));
        try (Audited audit = Audited.start(job)) {
            audit.awaitProof();
            mysql.execute(UNLOGGED, "DELETE FROM places WHERE id > 269");
            audit.awaitAll("it waits", target -> target.state() == State.HELD);
            assertThat(audit.only().extra()).isEqualTo(31);
            assertThat(audit.only().note()).contains("audit.max_delete_percent", "--repair");
            assertThat(search.count(index)).isEqualTo(Jobs.PLACES);

            job.startCommand("verify", "--table", "places", "--repair")
                    .awaitEnd()
                    .assertDone();
            audit.awaitProof();
            assertThat(search.count(index)).isEqualTo(269);

            search.put("/" + index + "/_doc/9999", "{}");
            audit.awaitAll("it differs", target -> target.state() == State.DIFFERENT);
            assertThat(audit.findings()).containsExactly("extra key id=9999");
            assertThat(search.document(index, "9999")).isPresent();
            assertThat(audit.running().stop().assertDone().err()).contains("so none is deleted", "--delete-others");
        }
    }

    @Test
    void anAuditThatReportsWritesNothingAndOneThatFailsStopsNoJob() {
        MySqlClient user = mysql.newSyncUser();
        Rhumb job = Rhumb.job(
                folder,
                text(Audited.quick("mode = report"), "").replace(Rhumb.connection(mysql), Rhumb.connection(user)));
        try (Audited audit = Audited.start(job)) {
            audit.awaitProof();
            search.delete("/" + index + "/_doc/3");
            assertThat(audit.awaitCheck().state()).isEqualTo(State.DIFFERENT);
            assertThat(audit.findings()).containsExactly("missing key id=3");
            assertThat(search.document(index, "3")).isEmpty();

            mysql.execute(UNLOGGED, "REVOKE SELECT ON *.* FROM " + user.user());
            audit.running().await("a warning", () -> audit.running().err().contains("the audit cannot check"));
            mysql.execute("UPDATE places SET name = 'logged' WHERE id = 3");
            audit.running()
                    .await("the change", () -> search.document(index, "3").isPresent());
            assertThat(audit.only().state()).isEqualTo(State.FAILED);

            mysql.execute(UNLOGGED, "GRANT SELECT ON *.* TO " + user.user());
            audit.awaitProof();
            assertThat(audit.findings()).isEmpty();
        }
    }

    @Test
    void aJobThatStartedAtLatestIsNotFilledAndAnIgnoredTruncationIsNotApplied() {
        Rhumb job = Rhumb.job(
                folder, text(Audited.quick("max_delete_percent = 100"), "startup.mode = latest, on_truncate = ignore"));
        try (Audited audit = Audited.start(job)) {
            audit.awaitProof();
            search.put("/" + index + "/_doc/9", "{\"name\": \"from before\"}");
            mysql.execute("UPDATE places SET name = 'sent' WHERE id <= 2");
            audit.running()
                    .await("the changes", () -> search.document(index, "2").isPresent());
            mysql.execute(UNLOGGED, "UPDATE places SET name = 'unseen' WHERE id IN (1, 5)");
            audit.awaitProof();
            mysql.execute("TRUNCATE places");
            audit.awaitProof();

            assertThat(search.documents(index)).containsOnlyKeys("1", "2", "9");
            assertThat(nameOf(1)).isEqualTo("unseen");
            assertThat(nameOf(9)).isEqualTo("from before");
            assertThat(audit.findings()).containsExactly("different key id=1 [name] mended");
            assertThat(audit.only().note()).contains("startup.mode", "on_truncate");
        }
    }

    @Test
    void aDeadLetterIsReportedAndWrittenAgainOnlyOnceItsRowChanges() throws IOException {
        String shape = "UPDATE places SET road = ST_GeomFromText('POLYGON((%s))', 4326) WHERE id = 1";
        mysql.execute(shape.formatted("0 0, 1 1, 0 1, 1 0, 0 0"));
        String env = Audited.quick("")
                .replace("audit {", "dead_letter.path = \"" + folder.resolve("letters") + "\", audit {");
        AtomicInteger bulks = new AtomicInteger();
        try (SearchProxy proxy = SearchProxy.before(search);
                Audited audit = Audited.start(Rhumb.job(folder, text(env, "").replace(search.url(), proxy.url())))) {
            audit.awaitAll("it differs", target -> target.state() == State.DIFFERENT);
            proxy.onBulk(bulk -> {
                bulks.incrementAndGet();
                return proxy.forward(bulk);
            });
            assertThat(audit.awaitCheck().note()).isEqualTo("1 row cannot be written.");
            assertThat(bulks).hasValue(0);
            assertThat(audit.status().findings())
                    .singleElement()
                    .satisfies(found -> assertThat(found.reason()).contains("The server refuses it"));

            mysql.execute(UNLOGGED, shape.formatted("0 0, 0 1, 1 1, 1 0, 0 0"));
            audit.awaitProof();
            assertThat(search.document(index, "1")).isPresent();
            assertThat(bulks).hasValue(1);
        }
    }

    @Test
    @EnabledIfSystemProperty(named = "rhumb.audit.defaults", matches = "true")
    void byDefaultAThousandRowsAreMendedWithinTwoMinutes() {
        mysql.execute("INSERT INTO places (id) SELECT id + n FROM places,"
                + " (SELECT 300 n UNION SELECT 600 UNION SELECT 900) more WHERE id + n <= 1000");
        try (Audited audit = Audited.start(Rhumb.job(folder, text("env { job.mode = STREAMING, audit {} }", "")))) {
            audit.running().await("the load", () -> search.exists(index) && search.count(index) == 1000);
            // The second round has the longest wait: its damage comes just after a check.
            for (int id = 1; id <= 2; id++) {
                int changed = id;
                Instant damaged = Instant.now();
                mysql.execute(UNLOGGED, "UPDATE places SET name = 'unseen' WHERE id = " + id);
                search.delete("/" + index + "/_doc/50" + id);
                Await.await(
                        "both are mended",
                        Duration.ofMinutes(2),
                        () -> nameOf(changed).equals("unseen")
                                && search.document(index, "50" + changed).isPresent());
                System.out.println("mended after " + Duration.between(damaged, Instant.now()));
            }
        }
    }

    private String text(String env, String sourceOptions) {
        return "%s\nsource { MySQL-CDC { %s, table-names = [\"%s.places\"], %s } }\nsink { %s }"
                .formatted(
                        env,
                        Rhumb.connection(mysql),
                        mysql.databaseName(),
                        sourceOptions,
                        Jobs.index(search, index, ""));
    }

    private String nameOf(int id) {
        return search.document(index, "" + id).orElseThrow().get("name").asText();
    }

    private static String metrics(Audited audit) throws IOException {
        String address = Pattern.compile("http://127\\.0\\.0\\.1:\\d+")
                .matcher(audit.running().err())
                .results()
                .findFirst()
                .orElseThrow()
                .group();
        try (InputStream page = URI.create(address + "/metrics").toURL().openStream()) {
            return new String(page.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
