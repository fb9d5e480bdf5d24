package rhumb.engine.status;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;
import rhumb.engine.endpoint.ProcessId;

/** A status as JSON: what the state folder holds and {@code rhumb status --json} prints. */
public final class StatusJson {
    static final int FORMAT = 1;

    private StatusJson() {}

    public static ObjectNode of(RunStatus status) {
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("format", FORMAT)
                .put("job", status.job())
                .put("phase", status.phase().label())
                .put("started", status.started().toString())
                .put("updated", status.updated().toString())
                .put("rows", status.rows())
                .put("lagMillis", status.lagMillis() < 0 ? null : Long.valueOf(status.lagMillis()))
                .put("restarts", status.restarts())
                .put("deadLetterFile", status.deadLetterFile().orElse(null))
                .putNull("lastCheckpoint");
        status.owner().addTo(json);
        status.lastCheckpoint()
                .ifPresent(checkpoint -> json.putObject("lastCheckpoint")
                        .put("number", checkpoint.number() == 0 ? null : Long.valueOf(checkpoint.number()))
                        .put("completed", checkpoint.completed().toString()));
        ArrayNode sources = json.putArray("sources");
        for (RunStatus.SourceReport source : status.sources()) {
            ArrayNode tables = sources.addObject()
                    .put("step", source.step())
                    .put("position", source.position().isEmpty() ? null : source.position())
                    .putArray("tables");
            for (RunStatus.TableReport table : source.tables()) {
                long estimated = table.estimatedRows().orElse(0);
                tables.addObject()
                        .put("table", table.table())
                        .put("rows", table.rows())
                        .put("inSnapshot", table.estimatedRows().isPresent())
                        .put("estimatedRows", estimated == 0 ? null : Long.valueOf(estimated));
            }
        }
        ArrayNode errors = json.putArray("errors");
        status.errors()
                .forEach(fault ->
                        errors.addObject().put("time", fault.time().toString()).put("message", fault.message()));
        return json;
    }

    static RunStatus read(JsonNode json) {
        return new RunStatus(
                json.required("job").asText(),
                Phase.labelled(json.required("phase").asText()),
                ProcessId.in(json),
                time(json, "started"),
                time(json, "updated"),
                json.path("lagMillis").asLong(-1),
                json.path("sources").valueStream().map(StatusJson::source).toList(),
                Optional.of(json.path("lastCheckpoint"))
                        .filter(JsonNode::isObject)
                        .map(checkpoint -> new RunStatus.Checkpoint(
                                checkpoint.path("number").asLong(), time(checkpoint, "completed"))),
                json.path("restarts").asLong(),
                json.path("errors")
                        .valueStream()
                        .map(fault -> new RunStatus.Fault(
                                time(fault, "time"), fault.path("message").asText()))
                        .toList(),
                Optional.ofNullable(json.path("deadLetterFile").textValue()));
    }

    private static RunStatus.SourceReport source(JsonNode json) {
        return new RunStatus.SourceReport(
                json.path("step").asText(),
                json.path("position").asText(""),
                json.path("tables")
                        .valueStream()
                        .map(table -> new RunStatus.TableReport(
                                table.path("table").asText(),
                                table.path("rows").asLong(),
                                table.path("inSnapshot").asBoolean()
                                        ? OptionalLong.of(
                                                table.path("estimatedRows").asLong())
                                        : OptionalLong.empty()))
                        .toList());
    }

    private static Instant time(JsonNode json, String name) {
        return Instant.parse(json.required(name).asText());
    }
}
