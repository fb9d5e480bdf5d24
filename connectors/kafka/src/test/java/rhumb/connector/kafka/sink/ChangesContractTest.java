package rhumb.connector.kafka.sink;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Tag;
import rhumb.core.table.Column;
import rhumb.core.type.BasicType;
import rhumb.spi.TableSinkFactory;
import rhumb.testing.KafkaClient;
import rhumb.testing.TestServers;
import rhumb.testing.sink.SinkContract;

/** Changes at least once, as a consumer sees them who keeps the last record of each key, and removes a key only at its tombstone. */
@Tag("server")
class ChangesContractTest extends SinkContract {
    static final Refusal TOO_LARGE = new Refusal(Column.of("story", BasicType.STRING), "short", "x".repeat(1 << 20));
    static final ObjectMapper JSON = new ObjectMapper();

    private final KafkaClient kafka = TestServers.kafka();

    @Override
    protected TableSinkFactory factory() {
        return new KafkaSinkFactory();
    }

    @Override
    protected Map<String, ?> options(String name) {
        return Map.of("bootstrap.servers", kafka.bootstrapServers(), "topic", name, "format", "debezium_json");
    }

    @Override
    protected List<Map<String, Object>> read(String name) throws JsonProcessingException {
        Map<String, Map<String, Object>> rows = new HashMap<>();
        for (ConsumerRecord<String, String> record : kafka.records(name)) {
            JsonNode change = record.value() == null ? null : JSON.readTree(record.value());
            if (change == null) {
                rows.remove(record.key());
            } else if (change.get("op").asText().equals("t")) {
                rows.clear();
            } else if (change.hasNonNull("after")) {
                rows.put(
                        record.key(),
                        JSON.convertValue(change.get("after"), new TypeReference<Map<String, Object>>() {}));
            }
        }
        return List.copyOf(rows.values());
    }

    @Override
    protected Optional<Refusal> refusal() {
        return Optional.of(TOO_LARGE);
    }
}
