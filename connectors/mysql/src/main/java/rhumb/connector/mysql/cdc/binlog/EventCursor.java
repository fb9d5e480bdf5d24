package rhumb.connector.mysql.cdc.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import rhumb.connector.mysql.value.Bytes;

/** Reads an event's fields in order, and never past the event's end. */
public final class EventCursor {
    private final byte[] bytes;
    private final int end;
    private int at;

    EventCursor(byte[] bytes, int at, int end) {
        this.bytes = bytes;
        this.at = at;
        this.end = end;
    }

    /** The index in the event's buffer of the next field. */
    public int index() {
        return at;
    }

    public int remaining() {
        return end - at;
    }

    /** An unsigned little-endian number. */
    public long fixed(int width) {
        return Bytes.littleEndian(bytes, take(width), width);
    }

    /** A number whose first byte says how long it is. */
    public long packed() {
        long first = fixed(1);
        return first < 252 ? first : fixed(first == 252 ? 2 : first == 253 ? 3 : 8);
    }

    public byte[] bytes(long length) {
        int from = take(length);
        return Arrays.copyOfRange(bytes, from, at);
    }

    public String text(long length) {
        int from = take(length);
        return new String(bytes, from, at - from, UTF_8);
    }

    public EventCursor skip(long length) {
        take(length);
        return this;
    }

    private int take(long length) {
        if (length < 0 || length > end - at) {
            throw new DamagedEventException("a field runs past the end of its event");
        }
        at += (int) length;
        return at - (int) length;
    }
}
