package rhumb.connector.kafka.format;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Event;
import rhumb.core.event.Row;
import rhumb.core.event.Truncation;
import rhumb.core.event.Values;
import rhumb.core.json.JsonReaders;
import rhumb.core.json.RowJsonReader;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.type.RefusedValueException;

/** Debezium's change events, as Kafka Connect's JSON converter writes them with or without the schema envelope. */
public final class DebeziumDecoder implements Decoder {
    private static final ObjectMapper SCHEMAS = new ObjectMapper();
    private static final int MOST_SCHEMAS = 64;
    private static final Set<Object> ZEROS =
            Set.of("", false, Duration.ZERO, LocalDate.EPOCH, LocalDate.EPOCH.atStartOfDay(), Instant.EPOCH);

    private final CatalogTable table;
    private final int[] key;
    private final BitSet inKey = new BitSet();
    private final int[] required;

    /** The columns by name, with nulls allowed outside the key, as an old row may have them. */
    private final CatalogTable lenient;

    private final RowJsonReader bare;
    private final Map<ByteBuffer, RowJsonReader> bySchema = new HashMap<>();

    DebeziumDecoder(CatalogTable table) {
        this.table = table;
        this.key = table.indexesOf(table.primaryKeyColumns());
        Arrays.stream(key).forEach(inKey::set);
        this.required = RowJsonReader.requiredColumns(table);
        List<Column> nullable = table.columns().stream()
                .map(column -> Column.of(column.name(), column.type()))
                .toList();
        this.lenient = new CatalogTable(table.catalog(), table.id(), nullable, table.keys(), null);
        this.bare = readerOf(MissingNode.getInstance());
    }

    @Override
    public Event decode(byte[] value) {
        return JsonText.read(value, json -> {
            String first = firstField(json);
            return "schema".equals(first) || "payload".equals(first) ? envelope(json, value) : change(json, bare);
        });
    }

    /** The delete that a tombstone with that key stands for. Refuses as {@link #decode} does. */
    public Row deleteOf(byte[] recordKey) {
        JsonNode read = JsonText.read(recordKey, SCHEMAS::readTree);
        boolean wrapped = read.has("schema") && read.has("payload");
        RowJsonReader rows = readerOf(read.path("schema"));
        return partial(Row.delete(
                table, 0, JsonText.read(recordKey, json -> wrapped ? payloadOf(json, rows) : rows.read(json))));
    }

    private static @Nullable Object[] payloadOf(JsonParser json, RowJsonReader rows) throws IOException {
        @Nullable Object[] values = {};
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            json.nextToken();
            if (name.equals("payload")) {
                values = rows.read(json);
            }
            json.skipChildren();
        }
        return values;
    }

    private Event envelope(JsonParser json, byte[] value) throws IOException {
        int base = JsonText.start(value);
        RowJsonReader rows = bare;
        int payload = -1;
        for (; json.currentToken() == JsonToken.FIELD_NAME; json.nextToken()) {
            String name = json.currentName();
            boolean isObject = json.nextToken() == JsonToken.START_OBJECT;
            int start = base + (int) json.currentTokenLocation().getByteOffset();
            json.skipChildren();
            if (isObject && name.equals("schema")) {
                int end = base + (int) json.currentLocation().getByteOffset();
                rows = readerFor(ByteBuffer.wrap(value, start, end - start));
            } else if (isObject && name.equals("payload")) {
                payload = start;
            }
        }
        if (payload < 0) {
            throw new RefusedValueException("its envelope has no payload");
        }
        // Read last, since the schema may follow it.
        try (JsonParser event = JsonReaders.parser(value, payload)) {
            event.nextToken();
            firstField(event);
            return change(event, rows);
        }
    }

    /** Every record repeats its schema, so each distinct one is compiled once. */
    private RowJsonReader readerFor(ByteBuffer schema) throws IOException {
        RowJsonReader known = bySchema.get(schema);
        if (known != null) {
            return known;
        }
        byte[] text = new byte[schema.remaining()];
        schema.get(text);
        RowJsonReader rows = readerOf(DebeziumReaders.field(SCHEMAS.readTree(text), "after"));
        if (bySchema.size() == MOST_SCHEMAS) {
            bySchema.clear();
        }
        bySchema.put(ByteBuffer.wrap(text), rows);
        return rows;
    }

    private RowJsonReader readerOf(JsonNode struct) {
        return RowJsonReader.of(
                lenient,
                column -> DebeziumReaders.of(
                        table.column(column.name()).orElseThrow(), DebeziumReaders.field(struct, column.name())));
    }

    private Event change(JsonParser json, RowJsonReader rows) throws IOException {
        @Nullable Object[] before = null;
        @Nullable Object[] after = null;
        String operation = null;
        boolean postgres = false;
        for (; json.currentToken() == JsonToken.FIELD_NAME; json.nextToken()) {
            String name = json.currentName();
            if (json.nextToken() != JsonToken.VALUE_NULL) {
                switch (name) {
                    case "before" -> before = rows.read(json);
                    case "after" -> after = rows.read(json);
                    case "op" -> operation = json.getText();
                    case "source" -> postgres = isPostgres(json);
                    default -> {}
                }
                json.skipChildren();
            }
        }
        if (operation == null) {
            throw new RefusedValueException(
                    "it has no \"op\", so it is no change event. For plain rows use format = json");
        }
        return switch (operation) {
            case "c", "r" -> Row.insert(table, 0, whole(required(after, "after", operation)));
            case "u" -> update(before, whole(required(after, "after", operation)));
            case "d" -> {
                @Nullable Object[] old = required(before, "before", operation);
                // Unless PostgreSQL logs whole rows, Debezium fills in the columns' defaults, which look like values.
                yield postgres || mayLackValues(old) ? partial(Row.delete(table, 0, old)) : Row.delete(table, 0, old);
            }
            case "t" -> new Truncation(table);
            default ->
                throw new RefusedValueException(
                        "its \"op\" is " + Values.describe(operation) + ", not c, r, u, d or t");
        };
    }

    /** PostgreSQL by default logs no old row where the key stays. */
    private Row update(@Nullable Object @Nullable [] before, @Nullable Object[] after) {
        if (before == null && key.length > 0) {
            @Nullable Object[] old = new Object[after.length];
            for (int index : key) {
                old[index] = after[index];
            }
            return partial(Row.update(table, 0, old, after, key));
        }
        @Nullable Object[] old = required(before, "before", "u");
        Row update = Row.update(table, 0, old, after, key);
        return mayLackValues(old) ? partial(update) : update;
    }

    /** For a value that was not logged Debezium sends null, or its type's zero where the column takes no null. */
    private boolean mayLackValues(@Nullable Object[] old) {
        int telling = 0;
        for (int index = 0; index < old.length; index++) {
            Object value = old[index];
            if (value == null) {
                return true;
            }
            telling += isZero(value) || inKey.get(index) ? 0 : 1;
        }
        return telling == 0 && key.length < old.length;
    }

    private static boolean isZero(Object value) {
        return value instanceof Number number
                ? number.doubleValue() == 0
                : value instanceof byte[] bytes ? bytes.length == 0 : ZEROS.contains(value);
    }

    private static Row partial(Row change) {
        change.markPartial();
        return change;
    }

    private @Nullable Object[] whole(@Nullable Object[] row) {
        for (int index : required) {
            if (row[index] == null) {
                throw new RefusedValueException("it is null or missing, and takes no null")
                        .inColumn(table.columns().get(index).name());
            }
        }
        return row;
    }

    private static boolean isPostgres(JsonParser source) throws IOException {
        boolean postgres = false;
        if (source.currentToken() == JsonToken.START_OBJECT) {
            for (String name = source.nextFieldName(); name != null; name = source.nextFieldName()) {
                source.nextToken();
                postgres |= name.equals("connector") && source.getText().equals("postgresql");
                source.skipChildren();
            }
        }
        return postgres;
    }

    private static @Nullable Object[] required(@Nullable Object @Nullable [] row, String name, String operation) {
        if (row == null) {
            throw new RefusedValueException("its \"op\" is \"" + operation + "\", and it has no row \"" + name + "\"");
        }
        return row;
    }

    private static @Nullable String firstField(JsonParser json) throws IOException {
        if (json.currentToken() != JsonToken.START_OBJECT) {
            throw new RefusedValueException(
                    "a change event is a JSON object, and this is " + JsonReaders.describe(json));
        }
        return json.nextFieldName();
    }
}
