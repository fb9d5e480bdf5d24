package rhumb.engine.status;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import java.time.Instant;

/** A status as JSON: what the state folder holds and {@code rhumb status --json} prints. */
public final class StatusJson {
    static final int FORMAT = 1;

    private static final ObjectMapper JSON = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .addModule(new SimpleModule()
                    .addSerializer(Instant.class, ToStringSerializer.instance)
                    .setMixInAnnotation(Instant.class, Parsed.class))
            .build();

    /** Tells Jackson how to read an instant. */
    private interface Parsed {
        @JsonCreator
        static Instant parse(CharSequence text) {
            return Instant.parse(text);
        }
    }

    private StatusJson() {}

    public static ObjectNode of(RunStatus status) {
        return JSON.createObjectNode().put("format", FORMAT).setAll(JSON.<ObjectNode>valueToTree(status));
    }

    /** @throws IllegalArgumentException where it is no status */
    static RunStatus read(JsonNode json) {
        // A run of an earlier release did not write these keys.
        JsonNode whole = json.deepCopy();
        addIfAbsent(whole, "snapshot");
        addIfAbsent(whole, "audit");
        whole.path("sources").forEach(source -> addIfAbsent(source, "heldLogBytes"));
        return JSON.convertValue(whole, RunStatus.class);
    }

    /** The audit's part by itself, with no format. */
    public static ObjectNode of(AuditStatus audit) {
        return JSON.valueToTree(audit);
    }

    /** Throws an {@link IllegalArgumentException} where it is no such part. */
    public static AuditStatus readAudit(JsonNode json) {
        return JSON.convertValue(json, AuditStatus.class);
    }

    private static void addIfAbsent(JsonNode json, String key) {
        if (json instanceof ObjectNode object && !json.has(key)) {
            object.putNull(key);
        }
    }
}
