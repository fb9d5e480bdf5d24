package rhumb.connector.mysql.value;

import static java.nio.charset.StandardCharsets.UTF_8;

/** A type that reads as text. The server converts results to UTF-8; the binlog holds what the column stores. */
interface TextConverter extends Converter {
    @Override
    default String fromText(byte[] bytes, int offset, int length) {
        return new String(bytes, offset, length, UTF_8);
    }

    @Override
    String fromBinlog(byte[] bytes, int offset, int length);

    /** Whether MySQL would convert the text back to these very bytes of the binlog. */
    default boolean roundTrips(byte[] bytes, int offset, int length) {
        return true;
    }
}
