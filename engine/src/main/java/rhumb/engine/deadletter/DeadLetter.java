package rhumb.engine.deadletter;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Row;
import rhumb.core.event.RowKind;
import rhumb.core.json.JsonReaders;
import rhumb.core.table.CatalogTable;
import rhumb.spi.error.JobException;

/**
 * One refused row, and its line in the file. {@code docs/dead-letters.md} has the format.
 *
 * @param key a JSON object, kept as text so that no digit changes; empty for a table with no key
 * @param stale whether the target may still hold an older version of the row
 * @param row a JSON object of the columns that may be shown, or null where it was too long
 */
public record DeadLetter(
        String job,
        String step,
        String table,
        String key,
        @Nullable String position,
        boolean stale,
        Instant time,
        String reason,
        @Nullable String row) {
    static final int FORMAT = 1;
    static final String START = "{\"format\":";
    private static final String NO_KEY = "{}";
    private static final int LONGEST_KEYED_ROW = 64 << 10;

    static DeadLetter of(String job, String step, Row row, JobException fault, Disclosure disclosure) {
        CatalogTable table = row.table();
        String key = ExactJson.write(row, table.primaryKeyColumns());
        String values = ExactJson.write(row, disclosure.columnsOf(table));
        return new DeadLetter(
                job,
                step,
                table.id().toString(),
                key,
                row.position(),
                row.kind() != RowKind.INSERT && !row.changesKey(),
                Instant.now(),
                disclosure.screen(row, fault).getMessage(),
                values.length() <= LONGEST_KEYED_ROW || key.equals(NO_KEY) ? values : null);
    }

    public boolean hasKey() {
        return !key.equals(NO_KEY);
    }

    /** A letter takes the place of an earlier one with the same identity, so a row that comes again is kept once. */
    List<String> identity() {
        return hasKey() ? List.of(job, step, table, key) : List.of(job, step, table, position + " " + row);
    }

    public DeadLetter withReason(String newReason) {
        return new DeadLetter(job, step, table, key, position, stale, time, newReason, row);
    }

    /** With its line break. */
    byte[] toLine() {
        ObjectNode line = JsonNodeFactory.instance.objectNode().put("format", FORMAT);
        line.put("job", job).put("step", step).put("table", table).putRawValue("key", new RawValue(key));
        line.put("position", position).put("stale", stale).put("time", time.toString());
        line.put("reason", reason).putRawValue("row", new RawValue(String.valueOf(row)));
        // A message that was cut short may end in half a character, which becomes a question mark here.
        return (line + "\n").getBytes(UTF_8);
    }

    /**
     * @throws IOException where the line is not JSON
     * @throws IllegalArgumentException where it is no letter, with the reason
     */
    static DeadLetter parse(String line) throws IOException {
        Map<String, String> fields = new HashMap<>();
        try (JsonParser json = JsonReaders.parser(line.getBytes(UTF_8), 0)) {
            json.nextToken();
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                JsonToken value = json.nextToken();
                if (value != JsonToken.VALUE_NULL) {
                    fields.put(name, value.isStructStart() ? ExactJson.copy(json) : json.getText());
                }
            }
            if (json.nextToken() != null) {
                throw new IllegalArgumentException("it holds more than one JSON object");
            }
        }
        Function<String, String> field = name -> Optional.ofNullable(fields.get(name))
                .orElseThrow(() -> new IllegalArgumentException("it has no \"" + name + "\""));
        if (!field.apply("format").equals(Integer.toString(FORMAT))) {
            throw new IllegalArgumentException("it has format " + fields.get("format") + ", which takes a newer Rhumb");
        }
        return new DeadLetter(
                field.apply("job"),
                field.apply("step"),
                field.apply("table"),
                field.apply("key"),
                fields.get("position"),
                Boolean.parseBoolean(field.apply("stale")),
                time(field.apply("time")),
                field.apply("reason"),
                fields.get("row"));
    }

    private static Instant time(String text) {
        try {
            return Instant.parse(text);
        } catch (java.time.DateTimeException e) {
            throw new IllegalArgumentException("its \"time\" is not an instant", e);
        }
    }
}
