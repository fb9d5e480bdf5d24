package rhumb.e2e.search;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobInfoImpl;
import org.apache.flink.api.common.TaskInfoImpl;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import rhumb.core.event.Event;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.Key;
import rhumb.core.table.TableId;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.spi.Catalog;
import rhumb.spi.Catalogs;
import rhumb.spi.Changes;
import rhumb.spi.InputTable;
import rhumb.spi.JobMode;
import rhumb.spi.SinkTableFactoryContext;
import rhumb.spi.StepFolder;
import rhumb.spi.TableSink;
import rhumb.spi.TableSinkFactory;
import rhumb.spi.Target;
import rhumb.spi.error.Location;
import rhumb.spi.option.Options;
import rhumb.spi.option.Setting;
import rhumb.spi.verify.TargetRows;
import rhumb.testing.SearchClient;

/** The sink without a job around it, so that a test decides which events it gets and when it flushes. */
final class DirectSink implements AutoCloseable {
    private static final Location PLACE = new Location("job.conf", 1);
    private static final SinkWriter.Context NO_TIME = answering(SinkWriter.Context.class, method -> null);

    private final SinkTableFactoryContext context;
    private final TableSink sink;
    private final TableSinkFactory factory;
    private final CountDownLatch mail = new CountDownLatch(1);
    private StatefulSinkWriter<Event, ?> writer;
    private OptionalLong restored = OptionalLong.empty();

    private DirectSink(TableSinkFactory factory, SinkTableFactoryContext context) {
        this.factory = factory;
        this.context = context;
        sink = factory.createSink(context);
    }

    /** The options are members of a JSON object, in single quotes. */
    static DirectSink plan(String url, String index, String options, Changes changes, CatalogTable... tables) {
        TableSinkFactory factory = ServiceLoader.load(TableSinkFactory.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(each -> each.aliases().contains("OpenSearch"))
                .findFirst()
                .orElseThrow();
        JsonNode block =
                json("{'hosts': '%s', 'index': '%s'%s}".formatted(url, index, options.isEmpty() ? "" : "," + options));
        return new DirectSink(
                factory,
                new SinkTableFactoryContext(
                        factory.name(),
                        Options.of(factory.name(), (Setting.Block) setting(block), factory.options()),
                        JobMode.STREAMING,
                        "job",
                        "sink",
                        Stream.of(tables)
                                .map(table -> new InputTable(table, changes))
                                .toList()));
    }

    /** Plans, then checks or creates each index as a first start does. */
    static DirectSink open(String url, String index, String options, CatalogTable... tables) {
        return plan(url, index, options, Changes.CHANGELOG, tables).prepare();
    }

    static JsonNode json(String singleQuoted) {
        return SearchClient.json(singleQuoted.replace('\'', '"'));
    }

    /** A table whose first column is its key. */
    static CatalogTable table(String name, Column... columns) {
        return new CatalogTable(
                "test",
                TableId.of("db", name),
                List.of(columns),
                List.of(Key.primary(List.of(columns[0].name()))),
                null);
    }

    /** A table of an INT {@code id} and a value {@code v}. */
    static CatalogTable tableOf(DataType type) {
        return table("t", Column.of("id", BasicType.INT), Column.of("v", type));
    }

    static Row insert(CatalogTable table, Object... values) {
        return Row.insert(table, 0, values);
    }

    static Row delete(CatalogTable table, Object... values) {
        return Row.delete(table, 0, values);
    }

    static Row update(Row before, Row after) {
        return Row.update(
                after.table(), 0, before.values().toArray(), after.values().toArray(), new int[] {0});
    }

    /** The same sink as a part of the job that has this state folder. */
    DirectSink of(Path job) {
        close();
        return new DirectSink(
                factory,
                new SinkTableFactoryContext(
                        context.connector(),
                        context.options(),
                        context.mode(),
                        context.jobName(),
                        context.stepId(),
                        context.inputs(),
                        context.deadLetters(),
                        job.toString(),
                        new StepFolder(job)));
    }

    DirectSink restoredFrom(long checkpoint) {
        restored = OptionalLong.of(checkpoint);
        return this;
    }

    DirectSink checkpoint(long id) throws IOException {
        flush().writer().snapshotState(id);
        return this;
    }

    Target target() {
        return sink.targets().get(0);
    }

    TargetRows rows() {
        return sink.targets().get(0).openRows();
    }

    Catalog catalog() {
        return Catalogs.open(context, Catalog.class);
    }

    DirectSink prepare() {
        for (Target target : sink.targets()) {
            if (target.exists()) {
                target.checkSchema();
            } else {
                target.checkCreatable();
                target.create();
            }
            context.folder().noteIdentity(target.describe(), target.identity().orElseThrow());
            target.claim(false);
        }
        return this;
    }

    DirectSink write(Event... events) {
        try {
            for (Event event : events) {
                writer().write(event, NO_TIME);
            }
            return this;
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    DirectSink flush() {
        try {
            writer().flush(false);
            return this;
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** Writes, flushes and closes. */
    void deliver(Event... events) {
        try (this) {
            write(events).flush();
        }
    }

    /** Whether the writer has asked Flink to run something on its thread. */
    boolean hasMail() {
        return mail.getCount() == 0;
    }

    @Override
    public void close() {
        try (sink) {
            if (writer != null) {
                writer.close();
            }
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    private StatefulSinkWriter<Event, ?> writer() throws IOException {
        if (writer == null) {
            MailboxExecutor mailbox = answering(MailboxExecutor.class, method -> {
                mail.countDown();
                return null;
            });
            Map<String, Object> answers = Map.of(
                    "getMailboxExecutor",
                    mailbox,
                    "getRestoredCheckpointId",
                    restored,
                    "getJobInfo",
                    new JobInfoImpl(new JobID(0, 0), "job"),
                    "getTaskInfo",
                    new TaskInfoImpl("sink", 1, 0, 1, 0),
                    "metricGroup",
                    UnregisteredMetricsGroup.createSinkWriterMetricGroup());
            writer = (StatefulSinkWriter<Event, ?>)
                    sink.createFlinkSink().createWriter(answering(WriterInitContext.class, answers::get));
        }
        return writer;
    }

    private static <T> T answering(Class<T> type, Function<String, Object> answer) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> answer.apply(method.getName())));
    }

    private static Setting setting(JsonNode node) {
        if (node.isObject()) {
            return new Setting.Block(
                    node.propertyStream()
                            .map(entry -> new Setting.Entry(entry.getKey(), setting(entry.getValue())))
                            .toList(),
                    PLACE);
        } else if (node.isArray()) {
            return new Setting.Items(node.valueStream().map(DirectSink::setting).toList(), PLACE);
        }
        Set<String> unfilled = Pattern.compile("\\$\\{(\\w+)")
                .matcher(node.asText())
                .results()
                .map(match -> match.group(1))
                .collect(Collectors.toSet());
        return new Setting.Scalar(node.asText(), Setting.Scalar.Form.STRING, unfilled, PLACE);
    }
}
