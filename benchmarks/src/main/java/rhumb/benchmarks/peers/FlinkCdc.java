package rhumb.benchmarks.peers;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.cdc.connectors.mysql.source.MySqlSource;
import org.apache.flink.cdc.connectors.mysql.table.StartupOptions;
import org.apache.flink.cdc.debezium.DebeziumDeserializationSchema;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.util.Collector;
import org.apache.kafka.connect.source.SourceRecord;
import rhumb.benchmarks.Meter;

/** Flink CDC's incremental source in a local Flink, with no conversion of its records. */
public final class FlinkCdc {
    private static final AtomicReference<Meter> METER = new AtomicReference<>();

    private FlinkCdc() {}

    public static void main(String[] arguments) throws Exception {
        Reading reading = Reading.of(arguments);
        METER.set(new Meter(reading.due()));
        StreamExecutionEnvironment flink = StreamExecutionEnvironment.createLocalEnvironment(1, settings(reading));
        flink.fromSource(source(reading), WatermarkStrategy.noWatermarks(), "MySQL")
                .sinkTo(new DiscardingSink<>());
        flink.execute();
    }

    private static Configuration settings(Reading reading) {
        Configuration settings = Configuration.fromMap(Map.of(
                "pipeline.object-reuse", "true",
                "execution.checkpointing.interval", "10 s",
                "restart-strategy.type", "none"));
        return LocalFlink.settings(settings, reading.folder());
    }

    private static MySqlSource<Long> source(Reading reading) {
        Properties debezium = new Properties();
        // By default it sleeps half a second after each chunk, and is ten times slower.
        debezium.setProperty("poll.interval.ms", "5");
        reading.boundQueue(debezium);
        debezium.setProperty("database.ssl.mode", "disabled");
        Properties driver = new Properties();
        driver.setProperty("useSSL", "false");
        return MySqlSource.<Long>builder()
                .hostname("127.0.0.1")
                .port(reading.port())
                .username("root")
                .password("")
                .databaseList("bench")
                .tableList("bench." + reading.table())
                .serverId("5400")
                .splitSize(reading.chunkRows())
                // At least once, as Rhumb's snapshot into a keyed sink is.
                .skipSnapshotBackfill(true)
                .startupOptions(
                        reading.isSnapshot()
                                ? StartupOptions.initial()
                                : StartupOptions.specificOffset(reading.binlogFile(), reading.binlogOffset()))
                .debeziumProperties(debezium)
                .jdbcProperties(driver)
                .deserializer(new Counter())
                .build();
    }

    private static final class Counter implements DebeziumDeserializationSchema<Long> {
        private static final long serialVersionUID = 1;

        @Override
        public void deserialize(SourceRecord record, Collector<Long> out) {
            long part = Envelopes.checksumPart(record);
            out.collect(part);
            requireNonNull(METER.get()).countAndHaltAtTheLast(part);
        }

        @Override
        public TypeInformation<Long> getProducedType() {
            return Types.LONG;
        }
    }
}
