package rhumb.engine.jobfile;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Spelling;
import rhumb.spi.error.UserLog;
import rhumb.spi.option.Setting;

/** A job file's sections, with their variables filled and their steps in order. */
public record JobFile(
        Path path,
        Setting.Block env,
        List<StepBlock> sources,
        List<StepBlock> transforms,
        List<StepBlock> lookups,
        List<StepBlock> sinks) {
    /** The section of the lookups. Each goes by a name of the user's, where another step has its connector's. */
    public static final String LOOKUPS = "dynamic_lookup";

    private static final List<String> SECTIONS = List.of("env", "source", "transform", LOOKUPS, "sink");
    private static final String CATALOG = "catalog";
    private static final List<String> CATALOG_CONNECTION =
            List.of("factory", "name", "base-url", "url", "username", "password");
    private static final String PLUGIN_NAME = "plugin_name";

    public static JobFile read(Path path, Variables variables) {
        if (path.toString().toLowerCase(Locale.ROOT).endsWith(".sql")) {
            throw new JobException(
                    "cannot read " + path + ": a job is written in HOCON or JSON, and not in SeaTunnel's SQL form."
                            + "\n  Write its tables as source and sink blocks, and its SELECT as a Sql transform, in a .conf file.");
        }
        Setting.Block root = Hocon.parse(path.toString(), JobText.read(path));
        List<Setting.Entry> env = new ArrayList<>();
        List<StepBlock> sources = new ArrayList<>();
        List<StepBlock> transforms = new ArrayList<>();
        List<StepBlock> lookups = new ArrayList<>();
        List<StepBlock> sinks = new ArrayList<>();
        for (Setting.Entry dotted : root.entries()) {
            Setting.Entry section = splitAtFirstDot(dotted);
            switch (section.key().toLowerCase(Locale.ROOT)) {
                case "env" ->
                    env.addAll(variables.fill(block("env", section.value())).entries());
                case "source" -> sources.addAll(steps(section, variables::fill));
                case "transform" -> transforms.addAll(steps(section, variables::fill));
                case LOOKUPS -> lookups.addAll(steps(section, variables::fill));
                case "sink" -> sinks.addAll(steps(section, variables::fillForSink));
                default -> passOver(section);
            }
        }
        if (sources.isEmpty() || sinks.isEmpty()) {
            String missing = sources.isEmpty() ? "source" : "sink";
            throw new JobException(
                    root.location(),
                    "the job has no " + missing + ".\n  Add one: " + missing + " { "
                            + (sources.isEmpty() ? "MySQL-CDC" : "Elasticsearch") + " { ... } }");
        }
        return new JobFile(path, new Setting.Block(env, root.location()), sources, transforms, lookups, sinks);
    }

    /** The file's name without its ending. */
    public static String baseName(Path path) {
        return path.getFileName().toString().replaceFirst("(?<=.)\\.[^.]*$", "");
    }

    private static Setting.Entry splitAtFirstDot(Setting.Entry entry) {
        String[] parts = entry.key().split("\\.", 2);
        return parts.length == 1
                ? entry
                : new Setting.Entry(
                        parts[0],
                        new Setting.Block(
                                List.of(new Setting.Entry(parts[1], entry.value())),
                                entry.value().location()));
    }

    private static void passOver(Setting.Entry section) {
        if (!section.key().equals(CATALOG)) {
            throw new JobException(
                    section.value().location(),
                    "a job has no section \"" + section.key() + "\"." + Spelling.didYouMean(section.key(), SECTIONS)
                            + "\n  The sections are " + String.join(", ", SECTIONS)
                            + ". Give other values as variables.");
        }
        passOverCatalog(section.value());
    }

    /** Any setting but those of the connection chooses or renames tables. */
    private static void passOverCatalog(Setting catalog) {
        for (Setting.Entry entry : block(CATALOG, catalog).entries()) {
            if (!CATALOG_CONNECTION.contains(entry.key())) {
                throw new JobException(
                        entry.value().location(),
                        "catalog { } is not read, and ignoring its \"" + entry.key() + "\" could change the result."
                                + "\n  Choose tables with the source's own options, rename them with TableRename, and remove the block.");
            }
        }
        UserLog.warn(
                catalog.location().file()
                        + ": catalog { } is ignored, since each source and sink finds its tables through its own options. Remove it.");
    }

    private static List<StepBlock> steps(Setting.Entry section, UnaryOperator<Setting.Block> fill) {
        Stream<StepBlock> steps = section.value() instanceof Setting.Items list
                ? list.items().stream().map(item -> namedInside(block("a step", item)))
                : block(section.key(), section.value()).entries().stream()
                        .map(entry ->
                                new StepBlock(entry.key(), block("the step \"" + entry.key() + "\"", entry.value())));
        return steps.map(step -> new StepBlock(step.connector(), fill.apply(optionsOnly(step.block()))))
                .toList();
    }

    private static StepBlock namedInside(Setting.Block block) {
        for (Setting.Entry entry : block.entries()) {
            if (entry.key().equals(PLUGIN_NAME) && entry.value() instanceof Setting.Scalar name) {
                return new StepBlock(name.text(), block);
            }
        }
        throw new JobException(block.location(), "this step names no connector.\n  Add \"plugin_name\" to it.");
    }

    private static Setting.Block optionsOnly(Setting.Block block) {
        List<Setting.Entry> entries = new ArrayList<>();
        for (Setting.Entry entry : block.entries()) {
            if (splitAtFirstDot(entry).key().equals(CATALOG)) {
                passOverCatalog(splitAtFirstDot(entry).value());
            } else if (!entry.key().equals(PLUGIN_NAME)) {
                entries.add(entry);
            }
        }
        return new Setting.Block(entries, block.location());
    }

    private static Setting.Block block(String what, Setting setting) {
        if (setting instanceof Setting.Block block) {
            return block;
        }
        throw new JobException(
                setting.location(),
                what + " must be a block in braces.\n  A step looks like this: source { Jdbc { url = ... } }");
    }
}
