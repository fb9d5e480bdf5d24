package rhumb.engine.endpoint;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;

/** A process, told from a later one of its number by its start. */
public record ProcessId(long id, long startMillis) {
    public static ProcessId of(ProcessHandle process) {
        return new ProcessId(
                process.pid(),
                process.info().startInstant().map(Instant::toEpochMilli).orElse(0L));
    }

    public static ProcessId in(JsonNode json) {
        return new ProcessId(
                json.at("/process/id").asLong(), json.at("/process/startMillis").asLong());
    }

    public void addTo(ObjectNode json) {
        json.putObject("process").put("id", id).put("startMillis", startMillis);
    }

    @JsonIgnore
    public boolean isAliveHere() {
        // The start is worked out from the boot time, which moves a little with the clock.
        return ProcessHandle.of(id)
                .filter(process -> Math.abs(of(process).startMillis - startMillis) <= 2000)
                .isPresent();
    }
}
