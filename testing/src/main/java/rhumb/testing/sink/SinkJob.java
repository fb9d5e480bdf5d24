package rhumb.testing.sink;

import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import rhumb.core.table.CatalogTable;
import rhumb.spi.Changes;
import rhumb.spi.InputTable;
import rhumb.spi.JobMode;
import rhumb.spi.SinkTableFactoryContext;
import rhumb.spi.StepFolder;
import rhumb.spi.TableSink;
import rhumb.spi.TableSinkFactory;
import rhumb.spi.letters.DeadLetters;
import rhumb.testing.jobs.StepSettings;

/**
 * A streaming job, as far as its sink can tell.
 *
 * @param state its folder. Two jobs with the same one are the same job to a target.
 */
public record SinkJob(TableSinkFactory factory, Path state, Changes changes, DeadLetters letters) {

    /** It keeps no dead letters, and may send all that the sink accepts. */
    public static SinkJob of(TableSinkFactory factory, Path state) {
        return new SinkJob(factory, state, factory.acceptedChanges(), DeadLetters.NONE);
    }

    public SinkJob sending(Changes others) {
        return new SinkJob(factory, state, others, letters);
    }

    public SinkJob keeping(DeadLetters others) {
        return new SinkJob(factory, state, changes, others);
    }

    /** Each option's value is a list, a map, or anything else as its text. */
    public TableSink plan(Map<String, ?> options, CatalogTable... tables) {
        return factory.createSink(new SinkTableFactoryContext(
                factory.name(),
                StepSettings.of(factory, options),
                JobMode.STREAMING,
                "job-" + Integer.toHexString(state.hashCode()),
                "sink",
                Stream.of(tables).map(table -> new InputTable(table, changes)).toList(),
                letters,
                state.toString(),
                folder()));
    }

    /** A first start with one subtask, after making the targets that are missing. The caller closes the result. */
    public SinkDriver start(Map<String, ?> options, CatalogTable... tables) {
        return new SinkDriver(this, plan(options, tables), 1, (committable, checkpoint) -> committable);
    }

    StepFolder folder() {
        return new StepFolder(state);
    }
}
