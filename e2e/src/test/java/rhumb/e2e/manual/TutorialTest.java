package rhumb.e2e.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Rhumb;
import rhumb.servers.ChildProcess;

/** Types the tutorial's {@code sh} blocks into two shells. A {@code text} block is part of what the one before it prints. */
@Order(1)
class TutorialTest {
    private static final Pattern SOURCE_LINE = Pattern.compile("source \\S+demo\\.sh");
    private static final Duration PATIENCE = Duration.ofMinutes(4);

    @TempDir
    Path folder;

    @Test
    void everyCommandWorksAndPrintsWhatThePageShows() throws IOException {
        List<MatchResult> blocks = Manual.BLOCK
                .matcher(Manual.read(Manual.CHECKOUT.resolve("docs/tutorial.md")))
                .results()
                .toList();
        Rhumb.writeLauncher(folder.resolve("rhumb"));
        Files.copy(
                Manual.CHECKOUT.resolve("examples/shop.sql"),
                Files.createDirectory(folder.resolve("examples")).resolve("shop.sql"));
        StringBuilder script = new StringBuilder("set -e\ntrap 'kill $(jobs -p) 2>/dev/null || true' EXIT\n");
        Map<Path, String> shown = new LinkedHashMap<>();
        for (int number = 1; number < blocks.size(); number++) {
            String commands = blocks.get(number).group(2);
            assertThat(blocks.get(number).group(1)).as(commands).isEqualTo("sh");
            if (number + 1 < blocks.size() && blocks.get(number + 1).group(1).equals("text")) {
                Path printed = folder.resolve("printed-" + number);
                String expected = blocks.get(++number).group(2).strip();
                shown.put(printed, expected);
                // A reader searches again until the index has refreshed.
                String again =
                        !commands.contains("rhumb") ? "! grep -qF '%s' %s".formatted(expected, printed) : "false";
                script.append("for try in {1..300}; do {\n%s} | tee %s; %s || break; sleep 0.2; done\n"
                        .formatted(commands, printed, again));
            } else {
                script.append(commands);
            }
        }

        try (ChildProcess demo =
                shell("the first terminal", "exec " + blocks.get(0).group(2))) {
            demo.awaitUntil(
                    "the demo's last words",
                    PATIENCE,
                    () -> SOURCE_LINE.matcher(Manual.read(demo.log())).find());
            String pasted = SOURCE_LINE
                    .matcher(Manual.read(demo.log()))
                    .results()
                    .findFirst()
                    .orElseThrow()
                    .group();
            try (ChildProcess reader = shell(
                    "the second terminal",
                    SOURCE_LINE.matcher(script).replaceFirst(Matcher.quoteReplacement(pasted)))) {
                int exitCode = reader.awaitExit(PATIENCE);
                assertThat(exitCode).as(Manual.read(reader.log())).isZero();
                assertThat(Manual.read(reader.log())).doesNotContain("warning");
            }
            demo.stop();
        }
        assertThat(shown)
                .hasSizeGreaterThan(3)
                .allSatisfy((printed, expected) -> assertThat(printed).content().contains(expected));
    }

    private ChildProcess shell(String name, String script) {
        ProcessBuilder bash = new ProcessBuilder("bash", "-o", "pipefail", "-c", script).directory(folder.toFile());
        bash.environment().put("TMPDIR", folder.toString());
        return ChildProcess.start(name, bash, folder.resolve(name + ".log"));
    }
}
