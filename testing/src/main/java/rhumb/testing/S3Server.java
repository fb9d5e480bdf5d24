package rhumb.testing;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import rhumb.servers.CondaPackage;
import rhumb.servers.Loopback;
import rhumb.servers.Server;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** SeaweedFS, as an S3 store with one user who may do everything. */
public final class S3Server extends Server {
    public static final String ACCESS_KEY = "tester";
    public static final String SECRET_KEY = "the-stores-secret";
    public static final String BUCKET = "tests";

    private static final String REGION = "us-east-1";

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

    /** For a process that is to reach this store, and ask no other host for anything. */
    public Map<String, String> environment() {
        return Map.of(
                "AWS_ENDPOINT_URL",
                url(),
                "AWS_ENDPOINT_URL_S3",
                url(),
                "AWS_REGION",
                REGION,
                "AWS_ACCESS_KEY_ID",
                ACCESS_KEY,
                "AWS_SECRET_ACCESS_KEY",
                SECRET_KEY,
                "AWS_EC2_METADATA_DISABLED",
                "true");
    }

    S3Server usedByThisJvm() {
        Map.of(
                        "aws.endpointUrlS3", url(),
                        "aws.region", REGION,
                        "aws.accessKeyId", ACCESS_KEY,
                        "aws.secretAccessKey", SECRET_KEY,
                        "aws.disableEc2Metadata", "true")
                .forEach(System::setProperty);
        try (S3Client client = client()) {
            client.createBucket(request -> request.bucket(BUCKET));
        }
        return this;
    }

    /** An address with nothing under it, in the store of {@link TestServers#s3}. */
    public String newFolder() {
        return "s3://" + BUCKET + "/" + UUID.randomUUID();
    }

    /** The SDK's own client. */
    public S3Client client() {
        return S3Client.builder()
                .endpointOverride(URI.create(url()))
                .forcePathStyle(true)
                .region(Region.of(REGION))
                .credentialsProvider(() -> AwsBasicCredentials.create(ACCESS_KEY, SECRET_KEY))
                .build();
    }

    private String url() {
        return "http://127.0.0.1:" + port();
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
