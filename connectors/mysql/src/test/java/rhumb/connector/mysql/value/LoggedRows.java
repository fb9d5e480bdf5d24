package rhumb.connector.mysql.value;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.event.ByteArrayEventData;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.deserialization.ByteArrayEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import rhumb.cdc.value.Unreadable;
import rhumb.connector.mysql.Fixtures;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.connector.mysql.schema.TableMapping;
import rhumb.spi.error.JobException;
import rhumb.testing.MySqlClient;

/** The rows events that some statements wrote for one table, as the server's own bytes. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record LoggedRows(byte[] types, byte[] metadata, List<RowsEvent> events, CharacterSets charsets) {
    private static final int TABLE_ID_AND_FLAGS = 8;

    record RowsEvent(EventType type, byte[] body) {}

    static LoggedRows of(MySqlClient mysql, String... statements) throws IOException {
        List<Object> status = mysql.query(
                        mysql.value(String.class, "SELECT VERSION()").startsWith("8.0")
                                ? "SHOW MASTER STATUS"
                                : "SHOW BINARY LOG STATUS")
                .get(0);
        mysql.execute(statements);
        BinaryLogClient client = new BinaryLogClient(mysql.host(), mysql.port(), mysql.user(), mysql.password());
        client.setBinlogFilename((String) status.get(0));
        client.setBinlogPosition(((Number) status.get(1)).longValue());
        client.setBlocking(false);
        client.setKeepAlive(false);
        EventDeserializer deserializer = new EventDeserializer();
        Stream.of(
                        EventType.TABLE_MAP,
                        EventType.EXT_WRITE_ROWS,
                        EventType.EXT_UPDATE_ROWS,
                        EventType.PARTIAL_UPDATE_ROWS_EVENT)
                .forEach(type -> deserializer.setEventDataDeserializer(type, new ByteArrayEventDataDeserializer()));
        client.setEventDeserializer(deserializer);
        List<RowsEvent> events = new ArrayList<>();
        client.registerEventListener(event -> {
            Object data = event.getData() instanceof EventDeserializer.EventDataWrapper both
                    ? both.getExternal()
                    : event.getData();
            if (data instanceof ByteArrayEventData raw) {
                events.add(new RowsEvent(event.getHeader().getEventType(), raw.getData()));
            }
        });
        client.connect();

        byte[] map = events.get(0).body();
        int at = TABLE_ID_AND_FLAGS;
        at += (map[at] & 0xFF) + 2;
        at += (map[at] & 0xFF) + 2;
        byte[] types = sized(map, at);
        events.removeIf(event -> event.type() == EventType.TABLE_MAP);
        return new LoggedRows(
                types,
                sized(map, at + Bytes.packedSize(map[at]) + types.length),
                events,
                new CharacterSets(Fixtures.settings(mysql)));
    }

    private static byte[] sized(byte[] bytes, int at) {
        int start = at + Bytes.packedSize(bytes[at]);
        return Arrays.copyOfRange(bytes, start, start + (int) Bytes.packed(bytes, at));
    }

    RowImageDecoder decoder(MySqlTable table) {
        return new RowImageDecoder(table, TableMapping.DEFAULT.map(table), column -> true, types, metadata, charsets);
    }

    /** Each inserted row, and each updated row as it became. */
    List<Object[]> rows(MySqlTable table) {
        RowImageDecoder decoder = decoder(table);
        return readable(
                table,
                events.stream().flatMap(event -> rows(decoder, event).stream()).toList());
    }

    /** Refuses a value that cannot travel, as a job does by default. */
    static List<Object[]> readable(MySqlTable table, List<Object[]> rows) {
        for (Object[] row : rows) {
            if (Unreadable.columnIn(row) >= 0) {
                throw new JobException(Unreadable.describe(TableMapping.DEFAULT.map(table), row));
            }
        }
        return rows;
    }

    static List<Object[]> rows(RowImageDecoder decoder, RowsEvent event) {
        byte[] body = event.body();
        boolean insert = event.type() == EventType.EXT_WRITE_ROWS;
        int at = decoder.readColumnBitmaps(body, TABLE_ID_AND_FLAGS + body[TABLE_ID_AND_FLAGS], insert ? 1 : 2);
        List<Object[]> rows = new ArrayList<>();
        while (at < body.length) {
            Object[] row = decoder.read(body, at, body.length);

            if (event.type() == EventType.PARTIAL_UPDATE_ROWS_EVENT) {
                row = decoder.readPartialAfter(body, decoder.position(), body.length, row);
            } else if (!insert) {
                row = decoder.read(body, decoder.position(), body.length);
            }
            rows.add(row);
            at = decoder.position();
        }
        return rows;
    }
}
