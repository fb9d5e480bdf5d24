package rhumb.e2e.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import rhumb.servers.ChildProcess;
import rhumb.servers.JsonHttp;
import rhumb.servers.Loopback;
import rhumb.testing.Await;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

/** The files in {@code deploy}, as far as they can be run without Docker and Kubernetes. */
class DeploymentTest {
    private static final Path CHECKOUT = Path.of(System.getProperty("rhumb.checkout"));

    @TempDir
    Path root;

    @Test
    void theImageRunsTheManifestsJobAnswersItsProbesStopsCleanlyAndResumes() throws Exception {
        Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwxr-xr-x"));
        Image image = new Image(CHECKOUT.resolve("deploy/Dockerfile"), CHECKOUT, root);
        Map<String, JsonNode> manifest = manifest();
        JsonNode pod = manifest.get("StatefulSet").at("/spec/template/spec");
        JsonNode container = pod.at("/containers/0");
        Map<String, String> mounts = new HashMap<>();
        container
                .get("volumeMounts")
                .forEach(mount -> mounts.put(
                        mount.get("name").asText(),
                        image.inRoot(mount.get("mountPath").asText())));
        assertThat(container.has("command") || container.has("args")).isFalse();
        assertThat(container.get("image").asText())
                .endsWith(":" + image.get("ARG").replace("VERSION=", ""));
        assertThat(container.at("/ports/0/containerPort").asText()).isEqualTo(image.get("EXPOSE"));
        assertThat(pod.at("/securityContext/fsGroup").asText()).isEqualTo(image.userId());
        assertThat(mounts).containsEntry("state", image.get("VOLUME"));

        SearchClient search = TestServers.openSearch();
        String table = search.newIndexName();
        MySqlClient mysql = TestServers.mysql().newDatabase();
        mysql.execute(
                "CREATE TABLE `" + table + "` (id INT PRIMARY KEY)", "INSERT INTO `" + table + "` VALUES (1), (2)");
        MySqlClient user = mysql.newSyncUser();
        mount(
                mounts.get("job"),
                "job.conf",
                image.inRoot(manifest.get("ConfigMap").at("/data/job.conf").asText()));
        mount(mounts.get("secrets"), "mysql-password", user.password() + "\n");
        Map<String, String> variables = Map.of(
                "MYSQL_URL",
                user.url(),
                "MYSQL_USER",
                user.user(),
                "TABLES",
                mysql.databaseName() + "." + table,
                "SEARCH_URL",
                search.url());
        assertThat(container.get("env").findValuesAsText("name"))
                .containsExactlyInAnyOrderElementsOf(variables.keySet());

        for (int rows = 2; rows <= 3; rows++) {
            long expected = rows;
            String address = Loopback.HOST + ":" + Loopback.freePort();
            try (ChildProcess running = ChildProcess.start(
                    "the container", image.container(address, variables), root.resolve(rows + ".log"))) {
                running.awaitUntil(
                        "index its rows",
                        Await.DEFAULT_TIMEOUT,
                        () -> search.exists(table) && search.count(table) == expected);
                for (String probe : List.of("startupProbe", "livenessProbe", "readinessProbe")) {
                    JsonNode request = container.get(probe).get("httpGet");
                    assertThat(request.get("port")).isEqualTo(container.at("/ports/0/name"));
                    running.awaitUntil(
                            "pass its " + probe,
                            Await.DEFAULT_TIMEOUT,
                            () -> new JsonHttp("http://" + address)
                                    .request("GET", request.get("path").asText(), null)
                                    .has("phase"));
                }
                assertWritesOnly(Path.of(image.get("VOLUME")), running);

                assertThat(ProcessHandle.of(running.pid()).orElseThrow().destroy())
                        .isTrue();
                assertThat(running.awaitExit(Duration.ofSeconds(
                                pod.get("terminationGracePeriodSeconds").asInt())))
                        .isZero();
                assertThat(Files.readString(running.log()))
                        .contains(rows == 2 ? List.of("Stopped") : List.of("Resuming from", "Stopped: 1 row"))
                        .doesNotContain("warning");
            }
            mysql.execute("INSERT INTO `" + table + "` VALUES (" + (rows + 1) + ")");
        }
    }

    /** Here anybody may write to /tmp, which a read-only root forbids. So the user must own nothing there either. */
    private void assertWritesOnly(Path state, ChildProcess running) throws IOException {
        Path process = Path.of("/proc/" + running.pid());
        assertThat(process.resolve("comm")).as("the process that gets SIGTERM").hasContent("java");
        if (Image.TAKES_ITS_USER) {
            String user = Files.getAttribute(state, "unix:uid").toString();
            assertThat(user).isNotEqualTo("0");
            assertThat(Files.readString(process.resolve("status"))).contains("Uid:\t" + user + "\t");
            for (Path folder : List.of(Path.of("/tmp"), Path.of("/var/tmp"), Path.of("/dev/shm"), root)) {
                assertThat(folder.toFile().listFiles(file -> user.equals(ownerOf(file.toPath()))))
                        .as("in " + folder)
                        .allMatch(file -> file.toPath().equals(state));
            }
        }
    }

    private static String ownerOf(Path file) {
        try {
            return Files.getAttribute(file, "unix:uid").toString();
        } catch (IOException gone) {
            return "";
        }
    }

    private static void mount(String folder, String name, String text) throws IOException {
        Files.writeString(Files.createDirectories(Path.of(folder)).resolve(name), text);
    }

    private static Map<String, JsonNode> manifest() throws IOException {
        Map<String, JsonNode> byKind = new HashMap<>();
        for (Object document : new Load(LoadSettings.builder().build())
                .loadAllFromString(Files.readString(CHECKOUT.resolve("deploy/kubernetes.yaml")))) {
            JsonNode object = new ObjectMapper().valueToTree(document);
            byKind.put(object.get("kind").asText(), object);
        }
        return byKind;
    }
}
