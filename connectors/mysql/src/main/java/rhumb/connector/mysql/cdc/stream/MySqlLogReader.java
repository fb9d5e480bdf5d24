package rhumb.connector.mysql.cdc.stream;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.log.LogFollower;
import rhumb.cdc.log.LogReader;
import rhumb.cdc.state.CapturedTables;
import rhumb.cdc.state.LinkState;
import rhumb.connector.mysql.cdc.binlog.BinlogAccess;
import rhumb.connector.mysql.cdc.binlog.BinlogEvent;
import rhumb.connector.mysql.cdc.binlog.BinlogOffset;
import rhumb.connector.mysql.cdc.binlog.BinlogPosition;
import rhumb.connector.mysql.cdc.binlog.Gtid;
import rhumb.connector.mysql.cdc.binlog.GtidEvent;
import rhumb.connector.mysql.cdc.binlog.GtidSet;
import rhumb.connector.mysql.cdc.binlog.TableMap;
import rhumb.connector.mysql.cdc.binlog.TransactionListener;
import rhumb.connector.mysql.cdc.binlog.TransactionReader;
import rhumb.connector.mysql.cdc.plan.MySqlPlan;
import rhumb.connector.mysql.connection.ServerVersion;
import rhumb.connector.mysql.ddl.Applied;
import rhumb.connector.mysql.ddl.DdlStatement;
import rhumb.connector.mysql.ddl.MySqlSchemas;
import rhumb.connector.mysql.ddl.StatementWrites;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.core.table.TableId;
import rhumb.spi.error.JobException;

/** Turns the binlog's transactions into changes of the captured tables. */
public final class MySqlLogReader implements LogReader, TransactionListener {
    private final BinlogContext context;
    private final MySqlPlan mysql;
    private final LogFollower follower;
    private final String server;
    private final LinkLoader loader;
    private @Nullable TransactionReader transactions;
    private ChangeRouter router;
    private @Nullable GtidSet gtids;

    /** What the transaction has shown of the server, or of tables that were not known. */
    private @Nullable LinkState changedLinks;

    private @Nullable TableMap lastMap;
    private ChangeRouter.@Nullable TablePath lastPath;

    public MySqlLogReader(BinlogContext context, LogFollower follower) {
        this.context = context;
        this.follower = follower;
        mysql = context.mysql();
        BinlogPosition position = BinlogPosition.of(follower.batcher().state());
        server = position.server();
        gtids = position.gtids();
        loader = new LinkLoader(context, follower);
        router = new ChangeRouter(context, follower, loader);
    }

    @Override
    public void advance() throws SQLException, InterruptedException {
        if (transactions == null) {
            BinlogAccess access = context.access();
            transactions = new TransactionReader(
                    access, server, access.follow(server, (BinlogOffset) follower.boundary(), mysql.serverId()), this);
        } else {
            transactions.advance();
        }
    }

    @Override
    public boolean isInTransaction() {
        return transactions != null && transactions.isInTransaction();
    }

    @Override
    public boolean hasBuffered() {
        return transactions != null && transactions.hasBuffered();
    }

    @Override
    public void tablesChanged() {
        loader.tablesChanged();
        router = new ChangeRouter(context, follower, loader);
        lastMap = null;
        lastPath = null;
    }

    @Override
    public boolean lacksKeptRows() {
        return loader.isNeeded();
    }

    @Override
    public boolean loadKeptRows() throws SQLException, InterruptedException {
        return loader.isNeeded() && loader.tryToLoad();
    }

    @Override
    public boolean begins(GtidEvent event, BinlogOffset start) {
        Gtid gtid = event.gtid();
        if (gtid == null) {
            gtids = null;
        } else if (gtids != null) {
            if (gtids.contains(gtid)) {
                return false;
            }
            gtids = gtids.plus(gtid);
        }
        follower.batcher().begin(gtid, event.committedMillis());
        context.access().characterSets().decodingChangesOf(event.committedMillis());
        loader.begins(start);
        return true;
    }

    @Override
    public boolean readsRows() {
        return true;
    }

    @Override
    public boolean wants(TableMap table) {
        if (table == lastMap) {
            return true;
        }
        TableId id = mysql.traits().fold(table.id());
        return follower.wanted(id) != null || loader.graph().watches(id);
    }

    @Override
    public void rows(TableMap table, BinlogEvent event) throws SQLException, InterruptedException {
        ChangeRouter.TablePath path = lastPath;
        if (path == null || table != lastMap) {
            path = pathOf(mysql.traits().fold(table.id()));
            lastPath = path;
            lastMap = table;
        }
        try {
            LinkState links = follower.captured().links();
            if (path.read(table, event)) {
                changedLinks = (links.derive() == LinkState.Derive.NEVER ? links.with(LinkState.Derive.ALWAYS) : links)
                        .withAbsent(Set.of());
            } else if (links.derive() == LinkState.Derive.UNTIL_LOGGED
                    && mysql.serverLogsCascades()
                    && event.logsCascades()) {
                changedLinks = links.with(LinkState.Derive.NEVER);
            }
        } catch (JobException e) {
            throw new JobException(
                    e.getMessage() + "\n  The change is in the transaction at " + follower.boundary() + ".", e);
        }
    }

    private ChangeRouter.TablePath pathOf(TableId folded) throws SQLException, InterruptedException {
        TableId table = follower.wanted(folded);
        CapturedTables captured = follower.captured();
        if (table != null && captured.schemaOf(folded).isEmpty()) {
            MySqlTable found = new LiveCatalog(context)
                    .schemaAfter(
                            BinlogPosition.of(follower.batcher().state()),
                            captured,
                            table,
                            "the binlog that this job has read does not define it");
            loader.relink(captured.with(MySqlSchemas.in(captured).with(found)), List.of());
        }
        return router.pathOf(folded);
    }

    @Override
    public void writtenBy(ServerVersion version) {
        MySqlSchemas schemas = MySqlSchemas.in(follower.captured());
        if (!version.equals(schemas.traits().version())) {
            follower.update(follower.captured().with(schemas.on(version)));
        }
    }

    @Override
    public void statement(DdlStatement statement) throws SQLException, InterruptedException {
        CapturedTables captured = follower.captured();
        Optional<StatementWrites> writes = StatementWrites.of(statement, MySqlSchemas.in(captured));
        if (writes.isPresent()) {
            if (loader.graph().members().keySet().stream().anyMatch(writes.get()::mayWrite)) {
                loader.abandon();
            }
            new LoggedStatement(context, writes.get(), follower).markWhatItChanged(loader.graph());
            return;
        }
        Applied applied = MySqlSchemas.in(captured).apply(statement);
        CapturedTables changed = new DdlEffects(context, follower.batcher(), statement).applyTo(captured, applied);
        if (!applied.changes().isEmpty() || !changed.equals(captured)) {
            if (applied.changes().stream()
                    .flatMap(change -> change.tables().stream())
                    .map(mysql.traits()::fold)
                    .anyMatch(loader.graph()::watches)) {
                loader.abandon();
            }
            loader.relink(changed, applied.changes());
        }
    }

    @Override
    public void passed(BinlogOffset offset, long fileCreated) {
        if (changedLinks != null) {
            CapturedTables captured = follower.captured();
            loader.relink(
                    captured.with(captured.links().with(changedLinks.derive()).withAbsent(changedLinks.absent())),
                    List.of());
            changedLinks = null;
        }
        context.store().compactIfDue();
        follower.passed(new BinlogPosition(server, offset, fileCreated, gtids));
    }

    @Override
    public void idle() {
        follower.batcher().idle();
    }

    @Override
    public void close() {
        loader.abandon();
        if (transactions != null) {
            transactions.close();
        }
    }
}
