package rhumb.connector.mysql.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.mysql.cj.CharsetMapping;
import java.nio.charset.Charset;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import rhumb.connector.mysql.connection.ConnectionSettings;
import rhumb.connector.mysql.schema.Collations;
import rhumb.connector.mysql.schema.MySqlColumn;
import rhumb.core.table.TableId;

/**
 * Reads stored text as the server would convert it. Java lacks several of MySQL's older character sets and maps others
 * differently, so their tables are fetched from the server, when text outside ASCII first needs one. One instance
 * serves one thread.
 */
public final class CharacterSets {
    static final TextConverter UTF8 = of(UTF_8);

    private static final char REPLACEMENT = 0xFFFD;

    private final ConnectionSettings settings;
    private final Map<String, CodePage> codePages = new HashMap<>();
    private long committedMillis = Long.MAX_VALUE;

    public CharacterSets(ConnectionSettings settings) {
        this.settings = settings;
    }

    TextConverter decoder(String charset) {
        return switch (Collations.normalize(charset)) {
            case "utf8mb4", "utf8mb3", Collations.BINARY -> UTF8;
            case "utf16" -> of(UTF_16BE);
            case "utf16le" -> of(UTF_16LE);
            case "ucs2" -> new FixedWidth(2);
            case "utf32" -> new FixedWidth(4);
            default -> new Paged(charset);
        };
    }

    /** Says when the changes that are decoded from now on were committed. Without it they may be of this moment. */
    public void decodingChangesOf(long committedMillis) {
        this.committedMillis = committedMillis;
    }

    /** Text whose collation an event gives by number. One that the driver does not know is of utf8mb4, as all new ones are. */
    public String decode(int collation, byte[] bytes, int offset, int length) {
        String charset = collation == 0 ? null : CharsetMapping.getStaticMysqlCharsetNameForCollationIndex(collation);
        return (charset == null ? UTF8 : decoder(charset)).fromBinlog(bytes, offset, length);
    }

    /** An ENUM's or SET's labels by their index. */
    IntFunction<String> labels(TableId table, MySqlColumn column, boolean inKey) {
        List<String> labels = column.type().labels();
        boolean doubtful =
                Collations.maxBytes(column.charset()) == 4 && labels.stream().anyMatch(label -> label.contains("?"));
        return doubtful ? new DoubtfulLabels(settings, table, column, inKey, () -> committedMillis) : labels::get;
    }

    private CodePage codePage(String charset) {
        CodePage page = codePages.get(charset);
        if (page == null) {
            try (Connection connection = settings.open()) {
                page = CodePage.fetch(connection, charset);
            } catch (SQLException e) {
                throw settings.failure("read the character set " + charset, e);
            }
            codePages.put(charset, page);
        }
        return page;
    }

    private static boolean isAscii(byte[] bytes, int offset, int length) {
        for (int i = offset; i < offset + length; i++) {
            if (bytes[i] < 0) {
                return false;
            }
        }
        return true;
    }

    private static TextConverter of(Charset charset) {
        return (bytes, offset, length) -> new String(bytes, offset, length, charset);
    }

    /** A character set whose table is fetched only for text that needs it. */
    private final class Paged implements TextConverter {
        private final String charset;
        /** Only swe7 gives ASCII's codes to other letters. */
        private final boolean readsAscii;
        /** In sjis a backslash converts back to a code of two bytes. */
        private final boolean writesAscii;

        Paged(String charset) {
            this.charset = charset;
            readsAscii = !charset.equals("swe7");
            writesAscii = readsAscii && !charset.equals("sjis");
        }

        @Override
        public String fromBinlog(byte[] bytes, int offset, int length) {
            return readsAscii && isAscii(bytes, offset, length)
                    ? new String(bytes, offset, length, ISO_8859_1)
                    : codePage(charset).decode(bytes, offset, length);
        }

        @Override
        public boolean roundTrips(byte[] bytes, int offset, int length) {
            return (writesAscii && isAscii(bytes, offset, length))
                    || codePage(charset).roundTrips(bytes, offset, length);
        }
    }

    /** By hand, since Java's UTF-32 drops a leading U+FEFF and its UTF-16 pairs the surrogates that ucs2 does not. */
    private record FixedWidth(int width) implements TextConverter {
        @Override
        public String fromBinlog(byte[] bytes, int offset, int length) {
            StringBuilder text = new StringBuilder(length / width);
            for (int at = offset; at + width <= offset + length; at += width) {
                int code = (int) Bytes.bigEndian(bytes, at, width);
                text.appendCodePoint(isCharacter(code) ? code : REPLACEMENT);
            }
            return text.toString();
        }

        @Override
        public boolean roundTrips(byte[] bytes, int offset, int length) {
            return IntStream.range(0, length / width)
                    .allMatch(i -> isCharacter((int) Bytes.bigEndian(bytes, offset + i * width, width)));
        }

        private static boolean isCharacter(int code) {
            return Character.isValidCodePoint(code) && Character.getType(code) != Character.SURROGATE;
        }
    }
}
