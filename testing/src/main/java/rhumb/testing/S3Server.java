package rhumb.testing;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.util.stream.Stream;
import rhumb.servers.CondaPackage;
import rhumb.servers.Loopback;
import rhumb.servers.Server;

/** SeaweedFS, as an S3 store with one user who may do everything. */
public final class S3Server extends Server {
    public static final String ACCESS_KEY = "tester";
    public static final String SECRET_KEY = "the-stores-secret";

    private static final CondaPackage DISTRIBUTION =
            new CondaPackage("seaweedfs", "4.18", CondaPackage.Dependencies.INSTALLED);

    private S3Server() {
        super("SeaweedFS", "It comes from conda-forge's package seaweedfs.");
    }

    public static S3Server start() {
        S3Server server = new S3Server();
        server.firstStart();
        return server;
    }

    @Override
    protected void prepare() throws IOException {
        Files.writeString(folder().resolve("users.json"), """
                {"identities": [{"name": "tester", "credentials": [{"accessKey": "%s", "secretKey": "%s"}], "actions": ["Admin"]}]}
                """.formatted(ACCESS_KEY, SECRET_KEY));
    }

    @Override
    protected ProcessBuilder command() {
        ProcessBuilder builder = new ProcessBuilder(
                DISTRIBUTION.install().resolve("bin/weed").toString(),
                "server",
                "-dir=.",
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-master.telemetry=false",
                "-master.electionTimeout=300ms",
                "-master.heartbeatInterval=50ms",
                "-master.volumeSizeLimitMB=64",
                "-volume.max=32",
                "-filer.localSocket=filer.sock",
                "-s3",
                "-s3.config=users.json",
                "-s3.localSocket=s3.sock",
                "-s3.port.iceberg=0",
                "-s3.port=" + port());
        Stream.of(
                        "master.port",
                        "master.port.grpc",
                        "volume.port",
                        "volume.port.grpc",
                        "filer.port",
                        "filer.port.grpc",
                        "s3.port.grpc")
                .forEach(name -> builder.command().add("-" + name + "=" + Loopback.freePort()));
        return builder;
    }

    @Override
    protected boolean isReady() throws IOException {
        HttpURLConnection request = (HttpURLConnection)
                URI.create("http://127.0.0.1:" + port() + "/status").toURL().openConnection();
        request.setReadTimeout(5000);
        return request.getResponseCode() == 200;
    }
}
