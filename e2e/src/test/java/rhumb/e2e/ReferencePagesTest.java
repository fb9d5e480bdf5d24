package rhumb.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import rhumb.engine.plan.Connectors;
import rhumb.engine.plan.EnvOptions;
import rhumb.engine.plan.StepOptions;
import rhumb.spi.Factory;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;

/**
 * The reference is written from the options, so this also pins each option's name and default. After changing one, run
 * this test with {@code -Drhumb.rewrite=true}.
 */
class ReferencePagesTest {
    private static final Path REFERENCE = Path.of(System.getProperty("rhumb.checkout"), "docs", "reference");

    @Test
    void theReferenceSaysWhatTheOptionsSay() throws IOException {
        Map<String, String> pages = new TreeMap<>();
        pages.put("env.md", page("`env`", "Settings of the whole job.", EnvOptions.ALL));
        pages.put(
                "dynamic_lookup.md",
                page(
                        "`dynamic_lookup`",
                        "Joins each fact to the current row of a table: see [Lookups](../lookup.md).",
                        StepOptions.LOOKUP));
        addPages(Connectors.sources(), StepOptions.SOURCE, pages);
        addPages(Connectors.transforms(), StepOptions.TRANSFORM, pages);
        addPages(Connectors.sinks(), StepOptions.SINK, pages);
        pages.put(
                "README.md",
                "# Option reference\n\nThese pages are generated from the options' code.\n\n"
                        + pages.entrySet().stream()
                                .map(page -> "- ["
                                        + page.getValue()
                                                .substring(2, page.getValue().indexOf('\n')) + "](" + page.getKey()
                                        + ")\n")
                                .collect(Collectors.joining()));

        for (Map.Entry<String, String> page : pages.entrySet()) {
            if (Boolean.getBoolean("rhumb.rewrite")) {
                Files.writeString(Files.createDirectories(REFERENCE).resolve(page.getKey()), page.getValue());
            }
            assertThat(REFERENCE.resolve(page.getKey()))
                    .content(UTF_8)
                    .as("run with -Drhumb.rewrite=true to update it")
                    .isEqualTo(page.getValue());
        }
        assertThat(REFERENCE.toFile().list()).containsExactlyInAnyOrderElementsOf(pages.keySet());
    }

    private static void addPages(Connectors<?> connectors, OptionSet common, Map<String, String> pages) {
        for (Factory factory : connectors.factories()) {
            if (!factory.getClass().getName().startsWith("rhumb.testing.")) {
                String aliases = factory.aliases().stream()
                        .map(alias -> " Also named `" + alias + "`.")
                        .collect(Collectors.joining());
                pages.put(
                        factory.name().toLowerCase(Locale.ROOT) + "-" + connectors.role() + ".md",
                        page(
                                "`" + factory.name() + "` " + connectors.role(),
                                factory.summary() + aliases,
                                factory.options().plus(common)));
            }
        }
    }

    private static String page(String title, String summary, OptionSet options) {
        StringBuilder page = new StringBuilder(
                "# " + title + "\n\n" + summary + "\n\n| Option | Takes | Default | Meaning |\n|---|---|---|---|\n");
        for (Option<?> option : options.options()) {
            String names =
                    option.spellings().stream().map(name -> "`" + name + "`").collect(Collectors.joining(" or "));
            String byDefault = option.defaultValue() != null
                    ? "`" + option.defaultValue() + "`"
                    : option.traits().contains(Option.Trait.REQUIRED) ? "required" : "";
            page.append(row(names, option.type().description(), byDefault, option.description()));
        }
        List<String> ignored = new TreeMap<>(options.ignored())
                .entrySet().stream()
                        .map(entry -> "`" + entry.getKey()
                                + (entry.getValue().equals("*")
                                        ? ""
                                        : " = " + entry.getValue().replace("\n", "\\n")) + "`")
                        .toList();
        if (!ignored.isEmpty()) {
            page.append("\nIgnored, as they change no result: " + String.join(", ", ignored) + ".\n");
        }
        if (!options.unsupported().isEmpty()) {
            page.append(
                    "\n## Refused\n\nIgnoring one of these would change the result.\n\n| Option | Instead |\n|---|---|\n");
            new TreeMap<>(options.unsupported()).forEach((name, remedy) -> page.append(row("`" + name + "`", remedy)));
        }
        return page.toString();
    }

    private static String row(String... cells) {
        return Arrays.stream(cells)
                .map(cell -> cell.replace("|", "\\|"))
                .collect(Collectors.joining(" | ", "| ", " |\n"));
    }
}
