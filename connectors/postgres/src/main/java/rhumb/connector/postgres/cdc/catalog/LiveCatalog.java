package rhumb.connector.postgres.cdc.catalog;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rhumb.cdc.connection.Connections;
import rhumb.cdc.connection.Queries;
import rhumb.cdc.plan.CdcPlan;
import rhumb.connector.postgres.cdc.slot.Publication;
import rhumb.connector.postgres.cdc.wal.Lsn;
import rhumb.connector.postgres.cdc.wal.Visibility;
import rhumb.connector.postgres.cdc.wal.WalQueries;
import rhumb.connector.postgres.schema.CatalogQueries;
import rhumb.connector.postgres.schema.Heirs;
import rhumb.connector.postgres.schema.PostgresIndex;
import rhumb.connector.postgres.schema.PostgresTable;
import rhumb.core.table.TableId;
import rhumb.spi.error.JobException;

/**
 * The server's catalog, which is ahead of a job that reads the log. What it shows holds at the job's position once the log has
 * been read to a place that was marked after the look, and it still shows the same.
 */
public final class LiveCatalog {
    private static final long LEAST_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(1);
    /** So that many tables do not keep the server busy. */
    private static final int INTERVALS_PER_LOOK = 20;

    /** The tables that differ from the known ones. One that is gone has no definition. */
    private record Look(Map<TableId, Optional<Definition>> changed, Lsn holdsAt) {}

    /** A table that is new to the job, and those who had written to it when it was found published so. */
    private record Newcomer(long oid, String membership, Visibility.Writers writers) {}

    private final Map<TableId, Newcomer> newcomers = new HashMap<>();
    private final Connections connections;
    private final Visibility visibility;
    private final @Nullable Publication publication;
    private final CdcPlan plan;
    private final List<TableId> tables;
    private @Nullable Look waiting;
    private long nextLook = System.nanoTime() + LEAST_INTERVAL_NANOS;

    /** A job that reads no log has no publication. */
    public LiveCatalog(
            Connections connections, Visibility visibility, @Nullable Publication publication, CdcPlan plan) {
        this.connections = connections;
        this.visibility = visibility;
        this.publication = publication;
        this.plan = plan;
        tables = plan.followed();
    }

    /** Those that exist, as of one moment. Nothing is changed. */
    public Map<TableId, Definition> today(Collection<TableId> ids) throws SQLException {
        Connection connection = connections.current();
        Connections.execute(connection, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
        Map<TableId, Storage> storages = Storage.read(connection, ids);
        Map<TableId, PostgresTable> found = CatalogQueries.tables(connection, storages.keySet());
        Map<Long, String> memberships = memberships(storages);
        Connections.execute(connection, "ROLLBACK");
        Map<TableId, Definition> definitions = new HashMap<>();
        storages.forEach((id, storage) -> definitions.put(
                id,
                new Definition(requireNonNull(found.get(id)), storage, memberships.getOrDefault(storage.oid(), ""))));
        return definitions;
    }

    /** As {@link #today}, once each is published, and a new read of it sees all that the log will not send. */
    public Map<TableId, Definition> published(Collection<TableId> ids, PostgresSchemas known)
            throws SQLException, InterruptedException {
        Map<TableId, Definition> definitions = included(ids);
        awaitWritersOf(definitions.values(), known);
        return definitions;
    }

    private Map<TableId, Definition> included(Collection<TableId> ids) throws SQLException {
        Map<TableId, Definition> definitions = today(ids);
        if (publication != null
                && definitions.values().stream()
                        .anyMatch(definition -> definition.membership().isEmpty())) {
            publication.include(
                    definitions.values().stream().map(Definition::table).toList());
            definitions = today(ids);
        }
        return definitions;
    }

    /** What a transaction wrote before its table was published is not sent, even if it commits later. */
    private void awaitWritersOf(Collection<Definition> definitions, PostgresSchemas known)
            throws SQLException, InterruptedException {
        visibility
                .writersOf(definitions.stream()
                        .filter(now -> publication != null
                                && known.definitionOf(now.table().id())
                                        .filter(was -> was.membership().equals(now.membership())
                                                && was.table().oid()
                                                        == now.table().oid())
                                        .isEmpty())
                        .flatMap(now -> now.storage().parts().keySet().stream())
                        .toList())
                .await();
    }

    /** Whether a new table's reading is put off for transactions that were open at the last look. */
    public boolean awaitsWritersOf(TableId id) {
        Newcomer newcomer = newcomers.get(id);
        return newcomer != null && !newcomer.writers.haveEnded();
    }

    private void lookAtWritersOf(Definition now) throws SQLException {
        Newcomer seen = newcomers.get(now.table().id());
        if (seen != null && seen.oid == now.table().oid() && seen.membership.equals(now.membership())) {
            seen.writers.glance();
        } else {
            newcomers.put(
                    now.table().id(),
                    new Newcomer(
                            now.table().oid(),
                            now.membership(),
                            visibility.writersOf(now.storage().parts().keySet())));
        }
    }

    /** Looks at all tables, unless an earlier look is still waiting. Returns where the log will have reached any change. */
    public Optional<Lsn> look(PostgresSchemas known) throws SQLException, InterruptedException {
        if (waiting == null) {
            await(changesOf(tables, known));
        }
        return Optional.ofNullable(waiting).map(Look::holdsAt);
    }

    public boolean isDue() {
        return System.nanoTime() - nextLook >= 0;
    }

    /** As {@link #look}, but it reads the definitions only of tables on which DDL has left a trace. */
    public void glance(PostgresSchemas known) throws SQLException, InterruptedException {
        long began = System.nanoTime();
        requireNoUnreadHeir();
        List<TableId> touched = new ArrayList<>();
        if (waiting == null) {
            Map<TableId, Storage> storages = Storage.read(connections.current(), tables);
            Map<Long, String> memberships = memberships(storages);
            for (TableId id : tables) {
                Definition was = known.definitions().get(id);
                Storage now = storages.get(id);
                if (was == null
                        ? now != null || awaitsWritersOf(id)
                        : !was.storage().equals(now)
                                || !was.membership()
                                        .equals(memberships.get(was.storage().oid()))) {
                    touched.add(id);
                }
            }
        }
        long ended = System.nanoTime();
        nextLook = ended + Math.max(LEAST_INTERVAL_NANOS, INTERVALS_PER_LOOK * (ended - began));
        if (!touched.isEmpty()) {
            await(changesOf(touched, known));
        }
    }

    /** As planning does. The log says nothing of a table that is not published. */
    private void requireNoUnreadHeir() throws SQLException {
        for (Heirs heirs : Heirs.read(connections.current(), tables)) {
            if (plan.watched().containsKey(heirs.parent())) {
                throw heirs.refusalOfDocuments();
            }
            heirs.requireAmong(plan::captures);
        }
    }

    /** The changes that hold at this place between two transactions. */
    public Map<TableId, Optional<Definition>> reached(Lsn boundary, PostgresSchemas known)
            throws SQLException, InterruptedException {
        Look look = waiting;
        if (look == null || boundary.isBefore(look.holdsAt)) {
            return Map.of();
        }
        waiting = null;
        Map<TableId, Optional<Definition>> settled = new LinkedHashMap<>();
        Map<TableId, Optional<Definition>> further = new LinkedHashMap<>();
        changesOf(look.changed.keySet(), known)
                .forEach((id, now) -> (now.equals(look.changed.get(id)) ? settled : further).put(id, now));
        await(further);
        return settled;
    }

    private Map<TableId, Optional<Definition>> changesOf(Collection<TableId> ids, PostgresSchemas known)
            throws SQLException, InterruptedException {
        Map<TableId, Definition> now = included(ids);
        newcomers.keySet().removeIf(id -> ids.contains(id) && !now.containsKey(id));
        List<Definition> followed = new ArrayList<>();
        for (Definition definition : now.values()) {
            TableId id = definition.table().id();
            // Nothing needs a new table's changes before it is read, so the log need not wait with it.
            if (known.definitionOf(id).isEmpty() && !plan.watched().containsKey(id)) {
                lookAtWritersOf(definition);
            } else {
                followed.add(definition);
            }
        }
        awaitWritersOf(followed, known);
        Map<TableId, Optional<Definition>> changed = new LinkedHashMap<>();
        ids.forEach(id -> changed.put(id, Optional.ofNullable(now.get(id))));
        changed.entrySet()
                .removeIf(change -> awaitsWritersOf(change.getKey())
                        || change.getValue().equals(known.definitionOf(change.getKey())));
        return changed;
    }

    private void await(Map<TableId, Optional<Definition>> changed) throws SQLException {
        if (!changed.isEmpty()) {
            waiting = new Look(changed, new WalQueries(connections.current()).mark());
        }
    }

    private Map<Long, String> memberships(Map<TableId, Storage> storages) throws SQLException {
        return publication == null
                ? Map.of()
                : publication.memberships(
                        storages.values().stream().map(Storage::oid).toList());
    }

    public static JobException gone(TableId id) {
        return new JobException(
                "cannot follow " + id
                        + ": it was dropped or renamed.\n  Take it out of the job, or run the job again once a table has that name.");
    }

    /**
     * A Relation message shows no unique key, and a sink must not count on one that the rows after it may break. The key that
     * identifies the rows stays.
     */
    public PostgresTable withoutDroppedKeys(PostgresTable table) throws SQLException {
        Predicate<PostgresIndex> identifies =
                index -> index.primary() || table.identifyingIndex().equals(Optional.of(index));
        if (table.indexes().stream().allMatch(identifies)) {
            return table;
        }
        List<List<String>> present = Queries.rows(
                connections.current(),
                "SELECT array_to_string(indkey[0:indnkeyatts - 1], ' ') FROM pg_catalog.pg_index"
                        + " WHERE indrelid = ?::oid AND indisunique AND indpred IS NULL AND indisvalid",
                List.of(Long.toString(table.oid())));
        return table.withIndexes(table.indexes().stream()
                .filter(identifies.or(index -> present.contains(List.of(index.columns().stream()
                        .map(name -> Integer.toString(
                                table.column(name).orElseThrow().number()))
                        .collect(Collectors.joining(" "))))))
                .toList());
    }

    /** The partitioned tables that a partition belongs to. */
    public Set<Long> ancestorsOf(long oid) throws SQLException {
        return Queries.rows(
                        connections.current(),
                        "SELECT relid::oid FROM pg_partition_ancestors(?::oid)",
                        List.of(Long.toString(oid)))
                .stream()
                .map(row -> Long.valueOf(row.get(0)))
                .collect(Collectors.toSet());
    }

    /** Whether any of the parts has ever held a row since it was made or emptied. One that is gone may have. */
    public boolean mayHoldRows(List<Long> parts) throws SQLException {
        return !Queries.rows(
                        connections.current(),
                        "SELECT oid FROM unnest(?::oid[]) oid WHERE pg_relation_size(oid) IS DISTINCT FROM 0",
                        List.of(CatalogQueries.array(parts)))
                .isEmpty();
    }
}
