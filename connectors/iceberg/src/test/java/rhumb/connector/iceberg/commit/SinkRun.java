package rhumb.connector.iceberg.commit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.util.function.ThrowingRunnable;
import rhumb.connector.iceberg.Fixtures;
import rhumb.connector.iceberg.IcebergSinkFactory;
import rhumb.core.event.Event;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.spi.Changes;
import rhumb.spi.InputTable;
import rhumb.spi.JobMode;
import rhumb.spi.SinkTableFactoryContext;
import rhumb.spi.TableSink;
import rhumb.spi.Target;
import rhumb.spi.error.UserLog;

/** One run of a sink with two subtasks, which the test takes through its checkpoints in Flink's place. */
final class SinkRun implements AutoCloseable {
    /** Small, so that a checkpoint often has several batches. */
    private static final long BUDGET = 20_000;

    final TableSink sink;
    final CommittingSink flink;
    private final List<IcebergWriter> writers;
    final IcebergCommitter committer;
    private long checkpoint;

    /** Creates the targets that do not exist. */
    SinkRun(TableSink sink) {
        this.sink = sink;
        for (Target target : sink.targets()) {
            if (!target.exists()) {
                target.checkCreatable();
                target.create();
            }
        }
        flink = (CommittingSink) sink.createFlinkSink();
        writers = List.of(new IcebergWriter(flink, BUDGET), new IcebergWriter(flink, BUDGET));
        committer = new IcebergCommitter(flink, new UnregisteredMetricsGroup());
    }

    static TableSink plan(Path warehouse, Changes changes, CatalogTable table, String... settings) {
        return plan(
                List.of(new InputTable(table, changes)),
                Stream.concat(Stream.of("iceberg.catalog.config.warehouse=" + warehouse), Stream.of(settings))
                        .toList());
    }

    static TableSink plan(List<InputTable> inputs, List<String> settings) {
        IcebergSinkFactory factory = new IcebergSinkFactory();
        return factory.createSink(new SinkTableFactoryContext(
                factory.name(),
                Fixtures.options(factory.options(), settings),
                JobMode.STREAMING,
                "job",
                "sink",
                inputs));
    }

    static Row insert(CatalogTable table, Object... values) {
        return Row.insert(table, 0, values);
    }

    SinkRun write(int subtask, Event... events) {
        for (Event event : events) {
            ThrowingRunnable.unchecked(() -> writers.get(subtask).write(event, null))
                    .run();
        }
        return this;
    }

    /** What the checkpoint holds, after a trip through its serializer. */
    List<PendingCommit> checkpoint() {
        checkpoint++;
        List<PendingCommit> state = new ArrayList<>();
        SimpleVersionedSerializer<PendingCommit> serializer = flink.getCommittableSerializer();
        for (IcebergWriter writer : writers) {
            for (PendingCommit commit : writer.prepareCommit()) {
                try {
                    state.add(serializer.deserialize(
                            serializer.getVersion(), serializer.serialize(commit.at(checkpoint))));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        }
        state.removeIf(commit -> commit.batches().isEmpty());
        return state;
    }

    /** With the upkeep that follows, whose failure would only be a warning. */
    void commit(List<PendingCommit> state) {
        committer.apply(state);
        withoutWarnings(() -> committer.keepUp(System.currentTimeMillis()));
    }

    static void withoutWarnings(Runnable work) {
        UserLog.Scope scope = UserLog.sendTo(new UserLog.Listener() {
            @Override
            public void warn(String message) {
                throw new AssertionError(message);
            }

            @Override
            public void info(String message) {}
        });
        try (scope) {
            work.run();
        }
    }

    List<PendingCommit> commit() {
        List<PendingCommit> state = checkpoint();
        commit(state);
        return state;
    }

    @Override
    public void close() {
        writers.forEach(IcebergWriter::close);
        committer.close();
        sink.close();
    }
}
