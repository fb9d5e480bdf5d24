package rhumb.connector.postgres.cdc.links;

import rhumb.cdc.links.KeptTable;
import rhumb.connector.postgres.cdc.wal.Commit;
import rhumb.connector.postgres.cdc.wal.ViewMark;
import rhumb.connector.postgres.cdc.wal.WalOffset;
import rhumb.connector.postgres.cdc.wal.WalPosition;

/**
 * The moment at which a table's kept rows were read, as {@link KeptTable#view} holds it.
 *
 * <p>It is the server, the place in the log and the {@code pg_current_snapshot()} of the reading.
 */
record KeptView(String server, ViewMark mark) {
    private static final String BETWEEN = " at ";

    static KeptView of(KeptTable table) {
        String[] parts = table.view().split(BETWEEN, 2);
        return new KeptView(parts[0], (ViewMark) WalOffset.parse(parts[1]));
    }

    /** Whether the rows show the transaction's result already. */
    boolean holds(Commit transaction) {
        return transaction.isBefore(mark) && mark.saw(transaction);
    }

    /** Whether it may hold transactions that a standby, promoted since, never got. */
    boolean isLostAt(WalPosition position) {
        return !server.equals(position.server()) && position.offset().isBefore(mark);
    }

    @Override
    public String toString() {
        return server + BETWEEN + mark;
    }
}
