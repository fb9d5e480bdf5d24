package rhumb.connector.elasticsearch;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.flink.api.connector.sink2.Sink;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKBWriter;
import org.locationtech.jts.io.WKTReader;
import rhumb.connector.elasticsearch.client.Json;
import rhumb.core.event.Event;
import rhumb.core.event.Row;
import rhumb.core.geometry.Geometry;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.Key;
import rhumb.core.table.TableId;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.spi.Changes;
import rhumb.spi.Delivery;
import rhumb.spi.TableSink;
import rhumb.spi.Target;
import rhumb.spi.error.JobException;
import rhumb.testing.Await;
import rhumb.testing.SearchClient;
import rhumb.testing.sink.SinkDriver;
import rhumb.testing.sink.SinkJob;

/** A planned sink whose writer opens with the first event, so that a test can look at its targets before, or skip that. */
final class DirectSink implements AutoCloseable {
    private final SinkJob job;
    private final Map<String, ?> options;
    private final CatalogTable[] tables;
    private final TableSink sink;
    private SinkDriver driver;

    private DirectSink(SinkJob job, Map<String, ?> options, CatalogTable... tables) {
        this.job = job;
        this.options = options;
        this.tables = tables;
        sink = job.plan(options, tables);
    }

    /** The options are members of a JSON object, in single quotes. */
    static DirectSink plan(String url, String index, String options, Changes changes, CatalogTable... tables) {
        JsonNode block =
                json("{'hosts': '%s', 'index': '%s'%s}".formatted(url, index, options.isEmpty() ? "" : "," + options));
        Path state = Path.of("target", "states", UUID.randomUUID().toString());
        return new DirectSink(
                SinkJob.of(new ElasticsearchSinkFactory(), state).sending(changes),
                Json.MAPPER.convertValue(block, new TypeReference<Map<String, Object>>() {}),
                tables);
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

    /** Longitude comes first. */
    static Geometry geometry(String wkt) {
        try {
            return new Geometry(4326, new WKBWriter().write(new WKTReader().read(wkt)));
        } catch (ParseException e) {
            throw new AssertionError(e);
        }
    }

    /** The same sink as a part of the job that has this state folder. */
    DirectSink of(Path state) {
        close();
        return new DirectSink(SinkJob.of(job.factory(), state).sending(job.changes()), options, tables);
    }

    Target target() {
        return sink.targets().get(0);
    }

    DirectSink prepare() {
        sink.targets().forEach(target -> SinkDriver.prepare(target, job));
        return this;
    }

    DirectSink write(Event... events) {
        driver().write(events);
        return this;
    }

    void writeMadeAt(long epochMillis, Event event) {
        driver().write(0, event, epochMillis);
    }

    DirectSink flush() {
        driver().checkpoint();
        return this;
    }

    /** Writes, flushes and closes. */
    void deliver(Event... events) {
        try (this) {
            write(events).flush();
        }
    }

    /** Waits for the writer to end its job unasked, as it must while no row comes. */
    void awaitFailure(String... messageParts) {
        Await.eventually(
                "the writer raises its failure",
                () -> assertThatThrownBy(driver()::readMail)
                        .isInstanceOf(JobException.class)
                        .hasMessageContainingAll(messageParts));
    }

    SinkDriver driver() {
        if (driver == null) {
            // With no targets to prepare, as when Flink restarts a writer.
            TableSink writers = new TableSink() {
                @Override
                public Delivery delivery() {
                    return sink.delivery();
                }

                @Override
                public Sink<Event> createFlinkSink() {
                    return sink.createFlinkSink();
                }
            };
            driver = new SinkDriver(job, writers, 1, (committable, checkpoint) -> committable);
        }
        return driver;
    }

    @Override
    public void close() {
        if (driver != null) {
            driver.close();
        }
        sink.close();
    }
}
