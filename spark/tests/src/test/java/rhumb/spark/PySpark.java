package rhumb.spark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rhumb.servers.ChildProcess;
import rhumb.servers.CondaPackage;
import rhumb.servers.Jvm;
import rhumb.servers.Loopback;
import rhumb.servers.ScratchFolder;
import rhumb.testing.spark.SparkProcess;

/** Spark 4.1 as PySpark starts it, with Spark Connect, the Thrift server, and an Iceberg catalog named {@code lake}. */
record PySpark(Path environment, SparkProcess spark, int connectPort, int thriftPort) {
    private static final CondaPackage PACKAGE = new CondaPackage(
            "pyspark",
            "4.1.2",
            CondaPackage.Dependencies.INSTALLED,
            List.of(
                    "python==3.13.16",
                    "pandas==2.3.3",
                    "pyarrow==24.0.0",
                    "grpcio==1.78.1",
                    "grpcio-status==1.78.1",
                    "googleapis-common-protos==1.75.5",
                    "zstandard==0.25.0"));

    static PySpark start() {
        Path environment = PACKAGE.install();
        Path iceberg = SparkProcess.mavenJars("org.apache.iceberg", "iceberg-spark-runtime-4.1_2.13", "1.12.0");
        ScratchFolder folder = ScratchFolder.create("pyspark");
        int connectPort = Loopback.freePort();
        int thriftPort = Loopback.freePort();

        Map<String, String> settings = SparkProcess.settings(folder);
        settings.putAll(Sparks.QUICK);
        settings.put("spark.jars", SparkProcess.extension("4.1") + "," + SparkProcess.hostClasses());
        settings.put("spark.driver.extraClassPath", iceberg.resolve("*").toString());
        settings.put("spark.driver.memory", "1g");
        settings.put(
                "spark.driver.extraJavaOptions",
                Jvm.frugal(1024).with("-Djava.io.tmpdir=" + folder.path()).flags().stream()
                        // Spark sets the limit, and refuses another.
                        .filter(flag -> !flag.startsWith("-Xmx"))
                        .collect(Collectors.joining(" ")));
        settings.put("spark.sql.execution.arrow.pyspark.enabled", "true");
        settings.put("spark.sql.execution.arrow.pyspark.fallback.enabled", "false");
        settings.put("spark.plugins", "org.apache.spark.sql.connect.SparkConnectPlugin");
        settings.put("spark.connect.grpc.binding.address", Loopback.HOST);
        settings.put("spark.connect.grpc.binding.port", String.valueOf(connectPort));
        settings.put("spark.hadoop.hive.server2.thrift.bind.host", Loopback.HOST);
        settings.put("spark.hadoop.hive.server2.thrift.port", String.valueOf(thriftPort));
        settings.put("spark.hadoop.hive.server2.enable.doAs", "false");
        settings.put("spark.hadoop.hive.exec.scratchdir", folder.resolve("hive").toString());
        settings.put("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog");
        settings.put("spark.sql.catalog.lake.type", "hadoop");
        settings.put("spark.sql.catalog.lake.warehouse", folder.resolve("lake").toString());
        settings.put("spark.sql.catalog.lake.table-default.format-version", "3");
        try {
            new ObjectMapper().writeValue(folder.resolve("settings.json").toFile(), settings);
            for (String script : List.of("host.py", "clients.py")) {
                Files.writeString(folder.resolve(script), Resources.text(script));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        ProcessBuilder host = python(
                environment, folder.resolve("host.py").toString(), folder.path().toString());
        return new PySpark(environment, new SparkProcess("PySpark", folder, host), connectPort, thriftPort);
    }

    Path jars() {
        return environment.resolve("lib/python3.13/site-packages/pyspark/jars");
    }

    /** What each function of {@code clients.py} gave in the classic session. */
    JsonNode classicReport() throws IOException {
        Path report = spark.folder().resolve("classic.json");
        spark.await("run the classic checks", report);
        return new ObjectMapper().readTree(report.toFile());
    }

    /** The same from another Python process, through Spark Connect. */
    JsonNode connectReport() throws IOException {
        awaitServers();
        Path report = spark.folder().resolve("connect.json");
        ChildProcess.run(
                "PySpark's Connect client",
                python(
                        environment,
                        spark.folder().resolve("clients.py").toString(),
                        "sc://" + Loopback.HOST + ":" + connectPort,
                        report.toString()),
                Duration.ofMinutes(4));
        return new ObjectMapper().readTree(report.toFile());
    }

    void awaitServers() {
        spark.sql("SELECT 1");
    }

    private static ProcessBuilder python(Path environment, String... arguments) {
        String python = environment.resolve("bin/python").toString();
        ProcessBuilder command = new ProcessBuilder(
                Stream.concat(Stream.of(python), Stream.of(arguments)).toList());
        command.environment()
                .keySet()
                .removeIf(name -> name.startsWith("SPARK_") || name.startsWith("PYTHON") || name.startsWith("HADOOP_"));
        command.environment().put("JAVA_HOME", System.getProperty("java.home"));
        command.environment().put("PYSPARK_PYTHON", python);
        command.environment()
                .put(
                        "SPARK_HOME",
                        environment
                                .resolve("lib/python3.13/site-packages/pyspark")
                                .toString());
        return command;
    }
}
