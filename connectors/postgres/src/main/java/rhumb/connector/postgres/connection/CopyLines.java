package rhumb.connector.postgres.connection;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** The rows of one SELECT as COPY prints them, streamed with no cursor and no transaction of its own. */
public final class CopyLines implements AutoCloseable {
    private static final int BINARY_HEADER = 19;

    private final Connection connection;
    private final CopyOut copy;
    private boolean afterHeader;

    private CopyLines(Connection connection, CopyOut copy) {
        this.connection = connection;
        this.copy = copy;
    }

    public static CopyLines select(Connection connection, String select) throws SQLException {
        return copy(connection, select, "");
    }

    /** Its rows are read with {@link #nextTuple}. */
    public static CopyLines selectBinary(Connection connection, String select) throws SQLException {
        return copy(connection, select, " (FORMAT binary)");
    }

    private static CopyLines copy(Connection connection, String select, String options) throws SQLException {
        try {
            // On a line of its own, as the user's SQL may end in a comment.
            return new CopyLines(
                    connection,
                    connection
                            .unwrap(PGConnection.class)
                            .getCopyAPI()
                            .copyOut("COPY (" + select + "\n) TO STDOUT" + options));
        } catch (SQLException e) {
            // After COPY, the driver would still call a broken connection open.
            if (e.getCause() instanceof IOException) {
                Sockets.abort(connection);
            }
            throw e;
        }
    }

    /** The next row with its newline, which the caller may keep or change; null after the last. */
    public byte @Nullable [] next() throws SQLException {
        return copy.readFromCopy();
    }

    /** The next row, from its count of values on; null after the last. */
    public byte @Nullable [] nextTuple() throws SQLException {
        byte[] tuple = next();
        if (tuple != null && !afterHeader) {
            afterHeader = true;
            tuple = Arrays.copyOfRange(tuple, BINARY_HEADER, tuple.length);
        }
        // The trailer is a count of -1.
        return tuple != null && (tuple.length == 0 || tuple[0] < 0) ? nextTuple() : tuple;
    }

    /** Before the last row, this ends the connection. */
    @Override
    public void close() {
        if (copy.isActive()) {
            Sockets.abort(connection);
        }
    }
}
