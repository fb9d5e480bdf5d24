package rhumb.benchmarks;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import rhumb.servers.Cache;
import rhumb.testing.MavenJars;

/**
 * The class path of a peer: its jars, and this module's classes but none of Rhumb's. The name is that of the cached jars,
 * so it holds their version. Each coordinate is {@code group:artifact:version}, with a classifier after it if there is one.
 */
public final class PeerJars {
    private PeerJars() {}

    /** The artifacts that run Flink SQL in one process. */
    public static Stream<String> flinkSql(String version) {
        return Stream.of(
                        "clients",
                        "table-api-java-bridge",
                        "table-planner-loader",
                        "table-runtime",
                        "json",
                        "connector-base")
                .map(module -> "org.apache.flink:flink-" + module + ":" + version);
    }

    public static List<Path> withDependencies(String name, String... coordinates) {
        return List.of(Bench.ownClassPath().get(0), fetch(name, "", coordinates).resolve("*"));
    }

    /** For jars that hold their dependencies. They come in the order given. */
    public static List<Path> alone(String name, String... coordinates) {
        Path folder = fetch(
                name,
                "<exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>",
                coordinates);
        Stream<Path> jars = Arrays.stream(coordinates)
                .map(coordinate -> folder.resolve(coordinate.split(":", 2)[1].replace(':', '-') + ".jar"));
        return Stream.concat(Stream.of(Bench.ownClassPath().get(0)), jars).toList();
    }

    private static Path fetch(String name, String exclusions, String... coordinates) {
        StringBuilder pom = new StringBuilder(
                "<project><modelVersion>4.0.0</modelVersion><groupId>rhumb</groupId><artifactId>peer</artifactId><version>1</version><dependencies>");
        for (String coordinate : coordinates) {
            String[] parts = coordinate.split(":", -1);
            pom.append(
                    "<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version>%s%s</dependency>"
                            .formatted(
                                    parts[0],
                                    parts[1],
                                    parts[2],
                                    parts.length > 3 ? "<classifier>" + parts[3] + "</classifier>" : "",
                                    exclusions));
        }
        return Cache.ofUser().folder(name, jars -> MavenJars.copy(pom + "</dependencies></project>", jars));
    }
}
