package rhumb.cdc.sink;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.fetch.Session;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;

/**
 * One connection, for one thread at a time, whose caller ends each transaction. It is never made again once it is lost,
 * since a writer that was {@link #fence fenced} off must stay so.
 */
public interface TargetSession extends Session {
    /**
     * The server's refusal of a row.
     *
     * @param conflict whether another row holds the value of a unique key
     */
    record Rejection(String reason, boolean conflict) {}

    Connection connection();

    String quote(String name);

    String quote(TableId id);

    Optional<TargetTable> find(TableId id) throws SQLException;

    /** The names of the tables whose rows a foreign key deletes or changes when one of this table's is deleted. */
    List<String> reachedByDeletesIn(TableId id) throws SQLException;

    /** The connection is to a server {@link TargetDatabase#isOfTheKind of this kind}. */
    Kinship kinshipWith(Connection source);

    /** Throws where {@link #create} would. The caller rolls back. */
    void checkCreatable(TargetTable table) throws SQLException;

    /** Also the database or schema around it. */
    void create(TargetTable table) throws SQLException;

    /** All of the change, or none of it. */
    void alter(TargetTable table, TableChange change) throws SQLException;

    void clear(TargetTable table) throws SQLException;

    /** Sets the table's comment, and says whether the user may. */
    boolean comment(TableId id, String text) throws SQLException;

    /** Ends the sessions of the sink's other attempts, and waits until they are gone. */
    void fence(UUID sink, UUID attempt, int subtask) throws SQLException;

    /** Keeps DDL off the table until the transaction ends, and gives its {@link TargetTable#definition}. */
    String hold(TableId id) throws SQLException;

    /** Whether foreign keys are checked and acted on. It is said anew for each transaction. */
    void enforceForeignKeys(boolean enforced) throws SQLException;

    /**
     * Some of the table's columns, to write and read. It touches no server.
     *
     * @param inputs each has the name of one of the table's columns
     * @param keySize how many of the first tell the rows apart
     */
    TableAccess access(TargetTable table, List<Column> inputs, int keySize);

    /** Empty where the failure is not the fault of a row. */
    Optional<Rejection> rejection(SQLException failure);

    /** Sets a parameter of the user's own statement. A nested value comes as JSON text, and a time as its text. */
    void bind(PreparedStatement statement, int position, @Nullable Object value) throws SQLException;
}
