package rhumb.e2e.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import rhumb.servers.ChildProcess;
import rhumb.testing.SearchClient;

/**
 * A Dockerfile carried out with no engine. A folder stands for the root, and this machine's Java for the base image. Only root
 * can take the image's user; anybody else stays who they are.
 */
final class Image {
    static final boolean TAKES_ITS_USER = new UnixSystem().getUid() == 0;

    private final Path root;
    private final Map<String, String> instructions = new HashMap<>();
    private final Map<String, String> environment = new HashMap<>();

    Image(Path dockerfile, Path context, Path root) throws IOException {
        this.root = root;
        StringBuilder build = new StringBuilder("set -e\numask 022\n");
        for (String line : Files.readAllLines(dockerfile)) {
            if (!line.isBlank() && !line.startsWith("#")) {
                String[] parts = inRoot(line).split(" ", 2);
                instructions.put(parts[0], parts[1]);
                build.append(shellFor(parts[0], parts[1])).append('\n');
            }
        }
        String script = TAKES_ITS_USER ? build.toString() : build.toString().replaceAll(" -[og] \\d+", "");
        ProcessBuilder shell = new ProcessBuilder("sh", "-c", script + "env > " + root.resolve("environment"))
                .directory(context.toFile());
        shell.environment().clear();
        shell.environment().putAll(Map.of("PATH", System.getenv("PATH"), "JAVA_HOME", System.getProperty("java.home")));
        ChildProcess.run("the image's build, which needs mvn package without -Dquick,", shell, Duration.ofMinutes(4));
        Files.readAllLines(root.resolve("environment"))
                .forEach(line -> environment.put(line.split("=", 2)[0], line.split("=", 2)[1]));
    }

    private static String shellFor(String instruction, String rest) {
        return switch (instruction) {
            case "ARG" -> rest;
            // The archive takes 20 seconds to make.
            case "ENV" ->
                "export " + rest + (Boolean.getBoolean("rhumb.image.archive") ? "" : " RHUMB_CLASS_CACHE=off");
            case "ADD" -> "set -- " + rest + "; mkdir -p $2; tar -xzf $1 -C $2";
            case "RUN" -> "(" + rest + ")";
            case "FROM", "USER", "WORKDIR", "VOLUME", "EXPOSE", "ENTRYPOINT", "CMD" -> "";
            default -> throw new IllegalArgumentException("the test cannot carry out " + instruction);
        };
    }

    /** The text with the image's own paths moved under the folder. */
    String inRoot(String text) {
        return text.replaceAll(
                "(?<![\\w./}])/(opt|state|etc/rhumb|run/secrets)\\b", Matcher.quoteReplacement(root.toString()) + "$0");
    }

    String get(String instruction) {
        return instructions.get(instruction);
    }

    String userId() {
        return get("USER").split(":", 2)[0];
    }

    /** Its own command, listening at the address in place of the exposed port. */
    ProcessBuilder container(String address, Map<String, String> variables) {
        List<String> command = new ArrayList<>();
        if (TAKES_ITS_USER) {
            command.addAll(List.of(
                    "setpriv",
                    "--reuid=" + userId(),
                    "--regid=" + get("USER").split(":", 2)[1],
                    "--clear-groups",
                    "--no-new-privs"));
        }
        for (String part : List.of("ENTRYPOINT", "CMD")) {
            SearchClient.json(get(part)).valueStream().map(JsonNode::asText).forEach(command::add);
        }
        int listener = command.indexOf("0.0.0.0:" + get("EXPOSE"));
        assertThat(listener).as("the command serves the exposed port").isPositive();
        command.set(listener, address);
        ProcessBuilder container =
                new ProcessBuilder(command).directory(Path.of(get("WORKDIR")).toFile());
        container.environment().clear();
        container.environment().putAll(environment);
        container.environment().putAll(variables);
        container.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        return container;
    }
}
