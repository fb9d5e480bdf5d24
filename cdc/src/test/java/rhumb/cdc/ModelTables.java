package rhumb.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import rhumb.core.table.TableId;

/**
 * A database in memory, of two tables whose rows are a key and a value. As in a real one, a transaction is in the log for
 * a while before a new view holds it.
 */
final class ModelTables {
    static final List<TableId> IDS = List.of(TableId.of("shop", "a"), TableId.of("shop", "b"));

    private static final int KEYS = 16;

    /** An insert has no row before it, and a delete none after it. */
    record Change(TableId table, List<Integer> before, List<Integer> after) {}

    /** A rewrite is DDL that changes a table's rows and logs none of them. */
    enum Kind {
        ROWS,
        TRUNCATION,
        REWRITE
    }

    /** Transaction number {@code n} starts at offset {@code n}. */
    record Transaction(Kind kind, TableId table, List<Change> changes) {}

    /** The revision counts the rewrites. */
    record Table(NavigableMap<Integer, Integer> rows, int revision) {}

    final List<Transaction> log = new ArrayList<>();

    /** For each offset, the tables there. */
    private final List<Map<TableId, Table>> history = new ArrayList<>();

    private final Random random;
    private final List<Kind> statements;
    private int visible;
    private int read;
    private int nextValue;
    private int writesLeft;

    /** @param statements the kinds of DDL that may occur */
    ModelTables(Random random, List<Kind> statements, int writes) {
        this.random = random;
        this.statements = statements;
        writesLeft = writes;
        Map<TableId, Table> first = new HashMap<>();
        for (TableId id : IDS) {
            NavigableMap<Integer, Integer> rows = new TreeMap<>();
            random.ints(random.nextInt(KEYS), 0, KEYS).forEach(key -> rows.put(key, nextValue++));
            first.put(id, new Table(rows, 0));
        }
        history.add(first);
    }

    Table at(int offset, TableId id) {
        return history.get(offset).get(id);
    }

    Table latest(TableId id) {
        return at(log.size(), id);
    }

    Table visible(TableId id) {
        return at(visible, id);
    }

    /** The end of the log, once all before it is visible. */
    int awaitEnd() {
        visible = log.size();
        return visible;
    }

    void allowMoreWrites() {
        writesLeft += 5 + random.nextInt(40);
    }

    /** The log's reader has come so far. */
    void readUpTo(int offset) {
        read = offset;
    }

    /** Rows older than a change that has been sent would undo it. */
    Table viewOf(TableId id) {
        assertThat(visible).as("the transactions in a chunk's view").isGreaterThanOrEqualTo(read);
        return visible(id);
    }

    boolean isQuiet() {
        return writesLeft == 0;
    }

    /** Other sessions may do anything now. */
    void letOthersWork() {
        if (random.nextInt(25) == 0) {
            letOthersDefine();
        }
        letOthersWrite();
    }

    void letOthersDefine() {
        if (!isQuiet() && !statements.isEmpty()) {
            define(statements.get(random.nextInt(statements.size())), pickTable());
        }
    }

    /** An open view keeps DDL out. */
    void letOthersWrite() {
        while (!isQuiet() && random.nextInt(3) == 0) {
            write();
        }
        visible += random.nextInt(log.size() - visible + 1);
    }

    private void write() {
        Map<TableId, Table> tables = new HashMap<>(history.get(log.size()));
        tables.replaceAll((id, table) -> new Table(new TreeMap<>(table.rows), table.revision));
        List<Change> changes = new ArrayList<>();
        for (int left = 1 + random.nextInt(4); left > 0; left--) {
            TableId id = pickTable();
            Map<Integer, Integer> rows = tables.get(id).rows;
            int key = random.nextInt(KEYS);
            Integer old = rows.remove(key);
            int other = random.nextInt(KEYS);
            List<Integer> after = old != null && random.nextInt(4) == 0
                    ? null
                    : List.of(rows.containsKey(other) || old == null ? key : other, nextValue++);
            if (after != null) {
                rows.put(after.get(0), after.get(1));
            }
            changes.add(new Change(id, old == null ? null : List.of(key, old), after));
        }
        commit(new Transaction(Kind.ROWS, null, changes), tables);
    }

    private void define(Kind kind, TableId id) {
        NavigableMap<Integer, Integer> rows = new TreeMap<>();
        if (kind == Kind.REWRITE) {
            latest(id).rows.keySet().stream()
                    .filter(key -> random.nextBoolean())
                    .forEach(key -> rows.put(key, nextValue++));
        }
        Map<TableId, Table> tables = new HashMap<>(history.get(log.size()));
        tables.put(id, new Table(rows, latest(id).revision + (kind == Kind.REWRITE ? 1 : 0)));
        commit(new Transaction(kind, id, List.of()), tables);
        awaitEnd();
    }

    private void commit(Transaction transaction, Map<TableId, Table> tables) {
        log.add(transaction);
        history.add(tables);
        writesLeft--;
    }

    private TableId pickTable() {
        return IDS.get(random.nextInt(IDS.size()));
    }
}
