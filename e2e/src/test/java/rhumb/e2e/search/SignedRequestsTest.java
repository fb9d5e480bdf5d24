package rhumb.e2e.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Forked;
import rhumb.e2e.Result;
import rhumb.e2e.Rhumb;
import rhumb.servers.Jvm;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;
import rhumb.testing.SearchProxy;
import rhumb.testing.TestServers;

/** In this JVM every job has its keys, so none asks the credential chain. */
class SignedRequestsTest {
    private static final String SECRET = "the/keys+secret";
    private static final String TOKEN = "the/sessions+token==";
    private static final String SIGNED = "auth_type = aws_sigv4, auth.aws_region = eu-north-1";
    private static final String WITH_KEYS = SIGNED
            + ", auth { aws_access_key_id = AKIDTEST, aws_secret_access_key = \"%s\", aws_session_token = \"%s\" }"
                    .formatted(SECRET, TOKEN);

    private final SearchClient search = TestServers.openSearch();
    private final String index = search.newIndexName();
    private SearchProxy front;
    private SignatureCheck check;

    @TempDir
    Path folder;

    @BeforeEach
    void startFront() throws IOException {
        front = SearchProxy.before(search);
        check = new SignatureCheck(front, "AKIDTEST", SECRET, TOKEN, "eu-north-1");
        front.onEach(check);
    }

    @AfterEach
    void stopFront() {
        front.close();
    }

    @Test
    void everyRequestOfARunARepairAndARebuildIsSignedAndAnExpiredTokenIsAnOutage() {
        MySqlClient mysql = TestServers.mysql().newDatabase();
        mysql.execute(
                "CREATE TABLE cities (name VARCHAR(20) PRIMARY KEY)",
                "INSERT INTO cities VALUES ('São Paulo'), ('a/b?c=d&e+f')");
        AtomicBoolean expired = new AtomicBoolean(true);
        AtomicInteger refused = new AtomicInteger();
        front.onEach(request -> {
            if (request.isBulk() && expired.getAndSet(false)) {
                return SignatureCheck.refusal("message", "The security token included in the request is expired");
            }
            SearchProxy.Response response = check.answer(request);
            refused.addAndGet(response.status() == 403 ? 1 : 0);
            return response;
        });
        Rhumb job = Rhumb.job(
                folder, """
                env { job.mode = STREAMING }
                source { MySQL-CDC { %s, table-names = ["%s.cities"], on_truncate = apply } }
                sink { OpenSearch { hosts = ["%s"], index = "%s-é@1", %s } }
                """.formatted(Rhumb.connection(mysql), mysql.databaseName(), front.url(), index, WITH_KEYS));

        job.runUntilCaughtUp().assertDone();
        assertThat(search.documents(index + "-%C3%A9@1")).containsOnlyKeys("São Paulo", "a/b?c=d&e+f");
        mysql.execute("TRUNCATE cities", "INSERT INTO cities VALUES ('Oslo')");
        job.runUntilCaughtUp().assertDone();
        mysql.execute("SET sql_log_bin = 0", "INSERT INTO cities VALUES ('a b*')");
        job.startCommand("verify", "--repair").awaitEnd().assertDone();
        job.startCommand("rebuild", "--until-caught-up").awaitEnd().assertDone();

        assertThat(search.documents(index + "-%C3%A9@1")).containsOnlyKeys("Oslo", "a b*");
        assertThat(refused).hasValue(0);
        assertThat(expired).isFalse();
    }

    @Test
    void aWrongSigningIsRefusedInAmazonsWordsWithoutTheToken() {
        Map.of(
                        WITH_KEYS.replace(SECRET, "another"),
                        "does not match",
                        WITH_KEYS.replace("north", "west"),
                        "does not match",
                        WITH_KEYS.replace("AKIDTEST", "AKIDOTHER"),
                        "is invalid",
                        WITH_KEYS.replace("eu-north-1", "Stockholm"),
                        "a region's code",
                        WITH_KEYS.replace("aws_access_key_id = AKIDTEST,", ""),
                        "go together",
                        WITH_KEYS.replace("aws_sigv4", "basic"),
                        "set auth_type = aws_sigv4",
                        "auth_type = basic",
                        "anonymous is not authorized")
                .forEach((options, words) -> {
                    Result result = fakeRows(front.url(), options).run();
                    result.assertRefused(words);
                    assertThat(result.err()).doesNotContain(TOKEN, SECRET);
                });
        assertThat(search.exists(index)).isFalse();
    }

    @Test
    void withoutKeysTheChainIsAskedAndWithoutSigningTheSdkIsNotLoaded() throws IOException {
        Path profiles = Files.writeString(folder.resolve("credentials"), "");
        fork(fakeRows(front.url(), SIGNED), profiles).assertRefused("credential chain gives no keys");

        Files.writeString(
                profiles,
                "[default]\naws_access_key_id = AKIDTEST\naws_secret_access_key = " + SECRET + "\naws_session_token = "
                        + TOKEN + "\n");
        fork(fakeRows(front.url(), SIGNED), profiles).assertDone();
        assertThat(search.count(index)).isEqualTo(3);
        assertThat(loadedTheSdk()).isTrue();

        fork(fakeRows(search.url(), "data_save_mode = DROP_DATA"), profiles).assertDone();
        assertThat(loadedTheSdk()).isFalse();
    }

    private boolean loadedTheSdk() throws IOException {
        return Files.readString(folder.resolve("classes")).contains(" software.amazon.");
    }

    private Rhumb fakeRows(String url, String options) {
        return Rhumb.job(folder, """
                source { FakeSource { row.num = 3, schema.fields.id = int } }
                sink { OpenSearch { hosts = ["%s"], index = %s, %s } }
                """.formatted(url, index, options));
    }

    /** The profiles are all that the chain can find: it inherits no AWS variable, and the metadata service is off. */
    private Result fork(Rhumb job, Path profiles) {
        job.withEnvironment("AWS_SHARED_CREDENTIALS_FILE", profiles.toString())
                .withEnvironment("AWS_CONFIG_FILE", folder.resolve("none").toString());
        try (Forked run = job.fork(Jvm.frugal(512)
                .with(
                        "-Daws.disableEc2Metadata=true",
                        "-Xlog:class+load:file=" + folder.resolve("classes") + "::filecount=0"))) {
            return run.awaitEnd();
        }
    }
}
