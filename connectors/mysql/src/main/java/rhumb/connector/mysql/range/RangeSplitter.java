package rhumb.connector.mysql.range;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rhumb.cdc.state.KeyRange;

/** Finds one range at a time, so that a table of any size needs no list of them. The server does all comparing. */
public final class RangeSplitter {
    /** How many keys are looked at to tell whether integers lie close enough together for arithmetic. */
    private static final int SAMPLE = 128;

    private RangeSplitter() {}

    /**
     * The range of about {@code rows} rows that starts after a bound. With a unique key it never has more than twice
     * as many.
     *
     * @param after no literals for the first range, and then the end of the one before
     */
    public static KeyRange next(Connection connection, TableScan scan, List<String> after, int rows)
            throws SQLException {
        SplitKey key = scan.key();
        KeyRange rest = new KeyRange(after, List.of());
        if (key.parts().isEmpty()) {
            return rest;
        }
        KeyPart first = key.parts().get(0);
        List<String> conditions = new ArrayList<>(key.conditions(rest));
        if (first.column().nullable()) {
            conditions.add(first.name() + " IS NOT NULL");
        }
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            if (key.isUnique()
                    && key.parts().size() == 1
                    && first.isInteger()
                    && !first.descending()
                    && rows > SAMPLE) {
                Optional<KeyRange> dense = denseRange(statement, scan, conditions, after, rows);
                if (dense.isPresent()) {
                    return dense.get();
                }
            }
            // The inner query walks the index, and the outer one spells only the row that it stops at.
            List<String> names = key.parts().stream().map(KeyPart::name).toList();
            String probe = "SELECT " + String.join(", ", key.selectList()) + " FROM (" + scan.select(names, conditions)
                    + key.orderBy() + " LIMIT 1 OFFSET " + (rows - 1) + ") bound";
            try (ResultSet bound = statement.executeQuery(probe)) {
                List<String> texts = new ArrayList<>();
                if (!bound.next()) {
                    return rest;
                }
                for (int i = 1; i <= names.size(); i++) {
                    // As bytes, since getString respells a double.
                    texts.add(new String(bound.getBytes(i), UTF_8));
                }
                return new KeyRange(after, key.literalsOfTexts(texts));
            }
        }
    }

    /** Where at least every second integer is taken, a range's end is calculated, and its keys are not read twice. */
    private static Optional<KeyRange> denseRange(
            Statement statement, TableScan scan, List<String> conditions, List<String> after, int rows)
            throws SQLException {
        String id = scan.key().parts().get(0).name();
        String sql = "SELECT MIN(" + id + "), MAX(" + id + "), COUNT(*), (SELECT MAX(" + id + ") FROM " + scan.from()
                + ") FROM (" + scan.select(List.of(id), conditions) + scan.key().orderBy() + " LIMIT " + SAMPLE
                + ") sample";
        try (ResultSet sample = statement.executeQuery(sql)) {
            sample.next();
            if (sample.getInt(3) < SAMPLE) {
                return Optional.of(new KeyRange(after, List.of()));
            }
            BigInteger lowest = new BigInteger(sample.getString(1));
            BigInteger width =
                    new BigInteger(sample.getString(2)).subtract(lowest).add(BigInteger.ONE);
            if (width.compareTo(BigInteger.valueOf(2L * SAMPLE)) > 0) {
                return Optional.empty();
            }
            BigInteger end = lowest.add(BigInteger.valueOf(width.longValue() * rows / SAMPLE - 1));
            boolean last = end.compareTo(new BigInteger(sample.getString(4))) >= 0;
            return Optional.of(new KeyRange(after, last ? List.of() : List.of(end.toString())));
        }
    }
}
