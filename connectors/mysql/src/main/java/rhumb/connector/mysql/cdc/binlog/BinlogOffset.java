package rhumb.connector.mysql.cdc.binlog;

import rhumb.cdc.state.LogOffset;

/** A place in one server's binlog. It means nothing on another server. */
public record BinlogOffset(String file, long position) implements LogOffset {
    /** Where a file's first event starts, after the magic number. */
    public static final long FIRST_EVENT = 4;

    public static BinlogOffset startOf(String file) {
        return new BinlogOffset(file, FIRST_EVENT);
    }

    /** Reads what {@link #toString} wrote. */
    public static BinlogOffset parse(String text) {
        int colon = text.lastIndexOf(':');
        return new BinlogOffset(text.substring(0, colon), Long.parseLong(text.substring(colon + 1)));
    }

    @Override
    public int compareTo(LogOffset offset) {
        BinlogOffset other = (BinlogOffset) offset;
        if (file.equals(other.file)) {
            return Long.compare(position, other.position);
        }
        // By number, since binlog.1000000 follows binlog.999999 and a restart may change the base name.
        int order = Long.compare(sequence(), other.sequence());
        return order != 0 ? order : file.compareTo(other.file);
    }

    private long sequence() {
        try {
            return Long.parseLong(file.substring(file.lastIndexOf('.') + 1));
        } catch (NumberFormatException e) {
            return -1;
        }
    }

    @Override
    public String toString() {
        return file + ":" + position;
    }
}
