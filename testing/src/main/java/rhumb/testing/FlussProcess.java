package rhumb.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import rhumb.servers.Cache;
import rhumb.servers.Jvm;
import rhumb.servers.Loopback;
import rhumb.servers.Server;

/** One process of a {@link FlussCluster}. */
final class FlussProcess extends Server {
    private static final String POM = """
            <project xmlns="http://maven.apache.org/POM/4.0.0">
              <modelVersion>4.0.0</modelVersion>
              <groupId>rhumb</groupId>
              <artifactId>fluss-jars</artifactId>
              <version>1</version>
              <packaging>pom</packaging>
              <dependencies>
                <dependency>
                  <groupId>org.apache.fluss</groupId>
                  <artifactId>fluss-server</artifactId>
                  <version>%s</version>
                </dependency>
                <dependency>
                  <groupId>org.slf4j</groupId>
                  <artifactId>slf4j-simple</artifactId>
                  <version>1.7.36</version>
                </dependency>
              </dependencies>
            </project>
            """.formatted(FlussCluster.VERSION);

    private enum Role {
        ZOOKEEPER(
                "org.apache.fluss.shaded.zookeeper3.org.apache.zookeeper.server.ZooKeeperServerMain",
                "binding to port"),
        COORDINATOR("org.apache.fluss.server.coordinator.CoordinatorServer", "Registered leader"),
        TABLET_SERVER("org.apache.fluss.server.tablet.TabletServer", "Registered tablet server");

        private final String mainClass;
        private final String loggedWhenReady;

        Role(String mainClass, String loggedWhenReady) {
            this.mainClass = mainClass;
            this.loggedWhenReady = loggedWhenReady;
        }
    }

    private final Role role;
    private final Jvm jvm;
    private final @Nullable FlussProcess zooKeeper;
    private List<String> settings = List.of();
    private long logBytesBeforeLaunch;

    private FlussProcess(Role role, Jvm jvm, @Nullable FlussProcess zooKeeper) {
        super(
                "Fluss's " + role.name().toLowerCase(Locale.ROOT).replace('_', ' '),
                "It comes from Maven's org.apache.fluss:fluss-server:" + FlussCluster.VERSION
                        + ". To use a cluster of your own, set RHUMB_TEST_FLUSS_SERVERS.");
        this.role = role;
        this.jvm = jvm;
        this.zooKeeper = zooKeeper;
    }

    static FlussProcess startZooKeeper() {
        return new FlussProcess(Role.ZOOKEEPER, Jvm.frugal(96), null).started();
    }

    static FlussProcess startCoordinator(FlussProcess zooKeeper) {
        return new FlussProcess(Role.COORDINATOR, Jvm.frugal(192), zooKeeper).started();
    }

    static FlussProcess startTabletServer(FlussProcess zooKeeper, Jvm jvm, List<String> settings) {
        FlussProcess server = new FlussProcess(Role.TABLET_SERVER, jvm, zooKeeper);
        server.settings = settings;
        return server.started();
    }

    private FlussProcess started() {
        firstStart();
        return this;
    }

    @Override
    protected void prepare() throws IOException {
        Path jars = Cache.ofUser().folder("fluss-" + FlussCluster.VERSION, folder -> MavenJars.copy(POM, folder));
        Files.createSymbolicLink(folder().resolve("lib"), jars);
        Files.createDirectory(folder().resolve("tmp"));
        if (zooKeeper == null) {
            Files.write(
                    folder().resolve("zoo.cfg"),
                    List.of(
                            "dataDir=" + folder().resolve("data"),
                            "clientPortAddress=" + Loopback.HOST,
                            "clientPort=" + port(),
                            "tickTime=500",
                            "maxSessionTimeout=60000",
                            "forceSync=no",
                            "preAllocSize=1024",
                            "admin.enableServer=false"));
        } else {
            Files.write(
                    folder().resolve("server.yaml"),
                    List.of(
                            "zookeeper.address: " + Loopback.HOST + ":" + zooKeeper.port(),
                            "zookeeper.client.session-timeout: 30s",
                            "bind.listeners: FLUSS://" + Loopback.HOST + ":" + port(),
                            "tablet-server.id: 0",
                            "tablet-server.controlled-shutdown.max-retries: 0",
                            "data.dir: " + folder().resolve("data"),
                            "remote.data.dir: " + zooKeeper.folder().resolve("remote"),
                            "server.buffer.memory-size: 64mb",
                            "log.index.file-size: 1mb",
                            "netty.server.num-network-threads: 1",
                            "netty.server.num-worker-threads: 3"));
            Files.write(folder().resolve("server.yaml"), settings, StandardOpenOption.APPEND);
        }
    }

    @Override
    protected ProcessBuilder command() {
        logBytesBeforeLaunch = log().toFile().length();
        String[] arguments = role == Role.ZOOKEEPER
                ? new String[] {folder().resolve("zoo.cfg").toString()}
                : new String[] {"--configDir", folder().toString()};
        return jvm.with(
                        "--add-opens=java.base/java.nio=ALL-UNNAMED",
                        "-Djava.io.tmpdir=" + folder().resolve("tmp"),
                        "-Dzookeeper.jmx.log4j.disable=true",
                        "-Dorg.slf4j.simpleLogger.showDateTime=true")
                .command(List.of(folder().resolve("lib/*")), role.mainClass, arguments);
    }

    @Override
    protected boolean isReady() throws IOException {
        try (InputStream log = Files.newInputStream(log());
                Socket socket = new Socket()) {
            socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port()));
            log.skipNBytes(logBytesBeforeLaunch);
            return new String(log.readAllBytes(), UTF_8).contains(role.loggedWhenReady);
        }
    }
}
