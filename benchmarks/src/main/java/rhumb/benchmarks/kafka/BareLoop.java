package rhumb.benchmarks.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.IdentityHashMap;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import rhumb.benchmarks.MadePlaces;
import rhumb.benchmarks.Meter;

/** The least that writes the sink's bytes with Jackson and Kafka's producer: no check, no answer read, one flush at the end. */
public final class BareLoop {
    /** Java's formatter is slow, and would flatter the sink. */
    private static final IdentityHashMap<LocalDateTime, String> TIMES = new IdentityHashMap<>();

    private BareLoop() {}

    /** Takes the brokers, the topic and the number of rows. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public static void main(String[] arguments) throws IOException {
        // The sink's defaults.
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                arguments[0],
                "batch.size",
                131_072,
                "send.buffer.bytes",
                -1,
                "enable.metrics.push",
                false);
        long rows = Long.parseLong(arguments[2]);
        MadePlaces places = new MadePlaces();
        Meter meter = new Meter(rows);
        ByteArrayOutputStream value = new ByteArrayOutputStream();
        try (KafkaProducer<byte[], byte[]> producer =
                        new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
                JsonGenerator json = JsonFactory.builder()
                        .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
                        .build()
                        .createGenerator(value)
                        .setRootValueSeparator(null)) {
            for (long id = 0; id < rows; id++) {
                meter.count(0);
                value.reset();
                writeChange(id, places.get(id), json);
                json.flush();
                producer.send(new ProducerRecord<>(
                        arguments[1], ("{\"id\":" + id + "}").getBytes(UTF_8), value.toByteArray()));
            }
            producer.flush();
            meter.stopClock();
        }
        meter.print();
    }

    private static void writeChange(long id, MadePlaces.Place place, JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeNullField("before");
        json.writeObjectFieldStart("after");
        json.writeNumberField("id", id);
        json.writeStringField("name", place.name());
        json.writeStringField("category", place.category());
        json.writeNumberField("rating", place.rating());
        json.writeNumberField("visits", place.visits());
        json.writeStringField(
                "updated", TIMES.computeIfAbsent(place.updated(), DateTimeFormatter.ISO_LOCAL_DATE_TIME::format));
        json.writeStringField("tags", place.tags());
        ByteBuffer wkb = ByteBuffer.wrap(place.location().wkb()).order(ByteOrder.LITTLE_ENDIAN);
        json.writeObjectFieldStart("location");
        json.writeNumberField("x", wkb.getDouble(5));
        json.writeNumberField("y", wkb.getDouble(13));
        json.writeBinaryField("wkb", place.location().wkb());
        json.writeNumberField("srid", place.location().srid());
        json.writeEndObject();
        json.writeEndObject();
        json.writeObjectFieldStart("source");
        json.writeStringField("connector", "rhumb");
        json.writeStringField("db", "bench");
        json.writeStringField("table", "places");
        json.writeEndObject();
        json.writeStringField("op", "c");
        json.writeNumberField("ts_ms", System.currentTimeMillis());
        json.writeEndObject();
    }
}
