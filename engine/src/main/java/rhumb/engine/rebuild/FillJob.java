package rhumb.engine.rebuild;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import rhumb.engine.handover.HandOver;
import rhumb.engine.jobfile.JobFile;
import rhumb.engine.jobfile.StepBlock;
import rhumb.engine.plan.EnvOptions;
import rhumb.engine.plan.JobHome;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.Planner;
import rhumb.spi.TableSink;
import rhumb.spi.option.Option;
import rhumb.spi.option.Setting;

/** The job that fills the replacements: the user's own, changed so that it can run beside it. */
final class FillJob {
    /** A server drops a follower when a second one comes with its id. Without the option, the source picks a free one. */
    private static final String FOLLOWER_ID = "server-id";

    private FillJob() {}

    static Plan plan(JobFile file, Plan live, String suffix, Path folder) {
        List<StepBlock> sinks = new ArrayList<>();
        for (StepBlock sink : file.sinks()) {
            TableSink planned = live.sinks().get(sinks.size()).sink();
            List<Option<?>> naming = planned.can(TableSink.Ability.REBUILD) ? planned.namingOptions() : List.of();
            Predicate<String> namesTarget = key -> naming.stream().anyMatch(option -> isUnder(option.name(), key));
            sinks.add(new StepBlock(sink.connector(), suffixed(sink.block(), namesTarget, suffix)));
        }
        List<StepBlock> sources = file.sources().stream()
                .map(source -> new StepBlock(source.connector(), without(source.block(), FOLLOWER_ID::equals)))
                .toList();
        Setting.Block env = live.letters()
                .map(letters -> withLettersIn(folder, file.env(), letters.limit()))
                .orElse(file.env());
        return Planner.plan(
                new JobFile(file.path(), env, sources, file.transforms(), file.lookups(), sinks),
                Optional.of(new JobHome(folder, live.home().owner(), true)));
    }

    private static Setting.Block withLettersIn(Path folder, Setting.Block env, long limit) {
        List<Setting.Entry> entries = new ArrayList<>(env.entries());
        entries.removeIf(entry -> isUnder("dead_letter", entry.key()));
        entries.add(new Setting.Entry(
                EnvOptions.LETTERS_PATH.name(),
                Setting.Scalar.of(folder.resolve(HandOver.LETTERS).toString(), env.location())));
        entries.add(new Setting.Entry(
                EnvOptions.MOST_LETTERS.name(), Setting.Scalar.of(Long.toString(limit), env.location())));
        return new Setting.Block(entries, env.location());
    }

    /** Adds the suffix to the texts under the chosen keys, at any depth. */
    private static Setting.Block suffixed(Setting.Block block, Predicate<String> keys, String suffix) {
        List<Setting.Entry> entries = new ArrayList<>();
        for (Setting.Entry entry : block.entries()) {
            Setting value = entry.value();
            if (keys.test(entry.key()) && value instanceof Setting.Scalar name) {
                value = new Setting.Scalar(
                        name.text() + suffix, Setting.Scalar.Form.STRING, name.unfilled(), name.location());
            } else if (keys.test(entry.key()) && value instanceof Setting.Block names) {
                value = suffixed(names, key -> true, suffix);
            }
            entries.add(new Setting.Entry(entry.key(), value));
        }
        return new Setting.Block(entries, block.location());
    }

    private static boolean isUnder(String name, String key) {
        return key.equals(name) || key.startsWith(name + ".");
    }

    private static Setting.Block without(Setting.Block block, Predicate<String> keys) {
        List<Setting.Entry> entries = new ArrayList<>(block.entries());
        entries.removeIf(entry -> keys.test(entry.key()));
        return new Setting.Block(entries, block.location());
    }
}
