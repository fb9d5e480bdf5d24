package rhumb.connector.jdbc.sink;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import rhumb.cdc.connection.Connections;
import rhumb.cdc.connection.Queries;
import rhumb.cdc.sink.TargetSession;
import rhumb.cdc.sink.TargetTable;
import rhumb.core.table.TableId;
import rhumb.spi.Target;
import rhumb.spi.error.Faults;
import rhumb.spi.verify.TargetRows;

/** One table, and the inputs that go there. A new one is laid out after the first of them. */
record JdbcTarget(SinkPlan plan, List<PlannedTable> inputs, Supplier<TargetSession> sessions) implements Target {
    private PlannedTable first() {
        return inputs.get(0);
    }

    private TargetTable table() {
        return first().table(sessions.get());
    }

    @Override
    public String describe() {
        return first().target();
    }

    @Override
    public List<TableId> tables() {
        return inputs.stream().map(planned -> planned.input().id()).toList();
    }

    @Override
    public boolean exists() {
        return first().find(sessions.get()).isPresent();
    }

    @Override
    public Optional<String> identity() {
        return plan.ownership().identityOf(table());
    }

    @Override
    public boolean holdsRows() {
        return holdsRows(sessions.get(), first().id());
    }

    static boolean holdsRows(TargetSession session, TableId id) {
        return Transactions.get(
                session,
                "read " + id,
                () -> !Queries.rows(session.connection(), "SELECT 1 FROM " + session.quote(id) + " LIMIT 1")
                        .isEmpty());
    }

    @Override
    public void checkSchema() {
        check(TableCheck::atFirstStart);
    }

    @Override
    public void checkSchemaToResume() {
        check(TableCheck::atResume);
    }

    private void check(BiConsumer<PlannedTable, TargetTable> columns) {
        TargetTable table = table();
        checkEach(table, columns);
        List<TableId> unprotected = plan.unprotectedBy(table);
        if (!unprotected.isEmpty()) {
            first().refuse(List.of(
                    "Its foreign keys tie it to tables of this job, so it is written with their checks off."
                            + " That would also stop the checks between it and " + unprotected + "."
                            + "\n  Add those tables to the job, or drop the foreign keys on one side while it runs."));
        }
        TargetSession session = sessions.get();
        requireNoCascade(session, table);
        Transactions.rehearse(session, "write to " + table.id(), () -> {
            session.enforceForeignKeys(plan.enforcesForeignKeys(table));
            // Where the plan is ahead of the table, the key may be yet to change.
            if (TableCheck.hasKeyOf(first().input(), table)) {
                RowLayout.of(first().input(), table).access(session).checkAllowed();
            }
        });
    }

    /** A delete that comes again finds the row that took its key since, and that row's children do not come back. */
    private void requireNoCascade(TargetSession session, TargetTable table) {
        if (plan.allowsCascades()
                || table.children().isEmpty()
                || !plan.enforcesForeignKeys(table)
                || inputs.stream().noneMatch(PlannedTable::changelog)) {
            return;
        }
        List<String> reached =
                Transactions.get(session, "look at " + table.id(), () -> session.reachedByDeletesIn(table.id()));
        if (!reached.isEmpty()) {
            first().refuse(
                            List.of(
                                    "A delete in it cascades to " + reached
                                            + ". One that comes again after a crash would reach the"
                                            + " children of a later row with the same key."
                                            + "\n  If no deleted key is ever used again, set allow_cascades = true. Otherwise take the ON DELETE action off that foreign key."));
        }
    }

    private void checkEach(TargetTable table, BiConsumer<PlannedTable, TargetTable> columns) {
        Faults faults = new Faults();
        inputs.forEach(planned -> faults.run(() -> columns.accept(planned, table)));
        faults.throwIfAny();
    }

    @Override
    public void checkCreatable() {
        TargetTable draft = draft();
        checkEach(draft, TableCheck::atFirstStart);
        TargetSession session = sessions.get();
        first().find(session).stream()
                .flatMap(old -> old.children().stream().filter(child -> !child.equals(old.id())))
                .findFirst()
                .ifPresent(child -> first().refuse(List.of("It cannot be made anew, since a foreign key of " + child
                        + " refers to it. Drop that key, or use data_save_mode = DROP_DATA.")));
        Transactions.rehearse(session, "create " + draft.id(), () -> session.checkCreatable(draft));
    }

    @Override
    public void create() {
        TargetSession session = sessions.get();
        Transactions.run(session, "create " + first().id(), () -> session.create(draft()));
    }

    private TargetTable draft() {
        return first().draft(plan.ownership()
                .ofNewTable(Objects.requireNonNullElse(first().input().comment(), "")));
    }

    @Override
    public void claim(boolean filledBefore) {
        plan.ownership().claim(sessions.get(), inputs, holdsRows(), filledBefore);
    }

    @Override
    public void drop() {
        TargetSession session = sessions.get();
        Transactions.run(
                session,
                "drop " + first().id(),
                () -> Connections.execute(session.connection(), "DROP TABLE " + session.quote(first().id())));
    }

    @Override
    public void clear() {
        clear(plan, sessions.get(), table());
    }

    static void clear(SinkPlan plan, TargetSession session, TargetTable table) {
        Transactions.run(session, "empty " + table.id(), () -> {
            session.enforceForeignKeys(plan.enforcesForeignKeys(table));
            session.clear(table);
        });
    }

    @Override
    public TargetRows openRows() {
        // Refuses a table that the job's own source reads.
        var unused = sessions.get();
        return ComparedTable.open(plan, inputs);
    }
}
