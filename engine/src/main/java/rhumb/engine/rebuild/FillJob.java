package rhumb.engine.rebuild;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import rhumb.engine.handover.HandOver;
import rhumb.engine.jobfile.JobFile;
import rhumb.engine.jobfile.StepBlock;
import rhumb.engine.plan.EnvOptions;
import rhumb.engine.plan.JobHome;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.PlannedSink;
import rhumb.engine.plan.Planner;
import rhumb.spi.option.Option;
import rhumb.spi.option.Setting;

/** The job that fills the replacements: the user's own, changed so that it can run beside it. */
final class FillJob {
    /** A server drops a follower when a second one comes with its id. Without the option, the source picks a free one. */
    private static final String FOLLOWER_ID = "server-id";

    private FillJob() {}

    static Plan plan(JobFile file, Plan live, String suffix, Path folder) {
        List<StepBlock> sinks = new ArrayList<>();
        for (StepBlock block : file.sinks()) {
            PlannedSink sink = live.sinks().get(sinks.size());
            sinks.add(renamed(block, sink.sink().namingOptions(), suffix));
        }
        List<StepBlock> sources = file.sources().stream()
                .map(source -> new StepBlock(
                        source.connector(),
                        edited(
                                source.block(),
                                entry -> entry.key().equals(FOLLOWER_ID) ? Stream.empty() : Stream.of(entry))))
                .toList();
        Setting.Block env = live.letters().isEmpty()
                ? file.env()
                : withLettersIn(folder, file.env(), live.letters().get().limit());
        return Planner.plan(
                new JobFile(file.path(), env, sources, file.transforms(), file.lookups(), sinks),
                Optional.of(new JobHome(folder, live.home().owner())));
    }

    private static Setting.Block withLettersIn(Path folder, Setting.Block env, long limit) {
        List<Setting.Entry> entries = new ArrayList<>(env.entries());
        entries.removeIf(entry -> isUnder("dead_letter", entry));
        entries.add(new Setting.Entry(
                EnvOptions.LETTERS_PATH.name(),
                Setting.Scalar.of(folder.resolve(HandOver.LETTERS).toString(), env.location())));
        entries.add(new Setting.Entry(
                EnvOptions.MOST_LETTERS.name(), Setting.Scalar.of(Long.toString(limit), env.location())));
        return new Setting.Block(entries, env.location());
    }

    private static StepBlock renamed(StepBlock sink, List<Option<?>> naming, String suffix) {
        return new StepBlock(
                sink.connector(),
                edited(
                        sink.block(),
                        entry -> Stream.of(
                                naming.stream().anyMatch(option -> isUnder(option.name(), entry))
                                        ? suffixed(entry, suffix)
                                        : entry)));
    }

    private static Setting.Entry suffixed(Setting.Entry entry, String suffix) {
        Setting value = entry.value();
        if (value instanceof Setting.Scalar name) {
            value = new Setting.Scalar(
                    name.text() + suffix, Setting.Scalar.Form.STRING, name.unfilled(), name.location());
        } else if (value instanceof Setting.Block names) {
            value = edited(names, inner -> Stream.of(suffixed(inner, suffix)));
        }
        return new Setting.Entry(entry.key(), value);
    }

    private static boolean isUnder(String name, Setting.Entry entry) {
        return entry.key().equals(name) || entry.key().startsWith(name + ".");
    }

    private static Setting.Block edited(Setting.Block block, Function<Setting.Entry, Stream<Setting.Entry>> edit) {
        return new Setting.Block(block.entries().stream().flatMap(edit).toList(), block.location());
    }
}
