package rhumb.connector.fluss.catalog;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.fluss.client.admin.Admin;
import org.apache.fluss.client.table.Table;
import org.apache.fluss.client.table.scanner.batch.BatchScanner;
import org.apache.fluss.exception.InvalidTableException;
import org.apache.fluss.metadata.DatabaseDescriptor;
import org.apache.fluss.metadata.TableBucket;
import org.apache.fluss.metadata.TableDescriptor;
import org.apache.fluss.metadata.TableInfo;
import org.apache.fluss.metadata.TablePath;
import org.apache.fluss.row.InternalRow;
import org.apache.fluss.utils.CloseableIterator;
import org.apache.fluss.utils.ExceptionUtils;
import rhumb.connector.fluss.client.Client;
import rhumb.connector.fluss.client.FlussErrors;
import rhumb.connector.fluss.client.FlussNames;
import rhumb.connector.fluss.client.TableReader;
import rhumb.connector.fluss.value.TypeMapping;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.Catalog;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;

/** A cluster's databases and tables. */
public record FlussCatalog(Client client) implements Catalog {

    @Override
    public List<TableId> listTables() {
        return client.ask("list Fluss's databases", Admin::listDatabases).stream()
                .flatMap(database ->
                        client.ask("list the tables of " + database, admin -> admin.listTables(database)).stream()
                                .map(table -> TableId.of(database, table)))
                .toList();
    }

    @Override
    public Optional<CatalogTable> findTable(TableId id) {
        TablePath path = TablePath.of(id.database(), id.table());
        if (!path.isValid() || !exists(path)) {
            return Optional.empty();
        }
        return Optional.of(TypeMapping.tableOf(path, descriptor(path)));
    }

    public boolean exists(TablePath path) {
        return client.ask("look for " + FlussNames.describe(path), admin -> admin.tableExists(path));
    }

    public TableInfo info(TablePath path) {
        return client.ask("read the schema of " + FlussNames.describe(path), admin -> admin.getTableInfo(path));
    }

    public TableDescriptor descriptor(TablePath path) {
        return info(path).toTableDescriptor();
    }

    public boolean holdsRows(TablePath path) {
        try {
            return client.patiently(() -> client.ask(
                                    "count the rows of " + FlussNames.describe(path),
                                    admin -> admin.getTableStats(path)))
                            .getRowCount()
                    > 0;
        } catch (JobException e) {
            if (ExceptionUtils.findThrowable(e, InvalidTableException.class).isEmpty()) {
                throw e;
            }
            // Fluss keeps no count for some primary-key tables.
            Table table = client.table(path);
            return new TableReader(client, table).buckets().stream().anyMatch(bucket -> holdsRows(table, bucket));
        }
    }

    /** Makes the database too, and returns once the table takes rows. */
    public void create(TablePath path, TableDescriptor descriptor) {
        String database = path.getDatabaseName();
        String action = "create " + FlussNames.describe(path);
        // A user may have the right to make tables, and none to make databases.
        if (!client.ask(action, admin -> admin.databaseExists(database))) {
            client.ask(action, admin -> admin.createDatabase(database, DatabaseDescriptor.EMPTY, true));
        }
        Creation.untilLed(
                FlussNames.describe(path),
                () -> client.ask(action, admin -> admin.createTable(path, descriptor, false)),
                () -> getsLeaders(path),
                () -> drop(path));
    }

    public void drop(TablePath path) {
        client.ask("drop " + FlussNames.describe(path), admin -> admin.dropTable(path, true));
    }

    @Override
    public void close() {
        client.close();
    }

    private boolean getsLeaders(TablePath path) {
        try {
            // Until it answers, a writer could still be led to a dropped table of the same name.
            holdsRows(path);
            return true;
        } catch (OutageException e) {
            if (FlussErrors.isLeaderless(e)
                    && new TableReader(client, client.table(path))
                            .buckets().stream().noneMatch(client::knowsLeaderOf)) {
                return false;
            }
            throw e;
        }
    }

    private boolean holdsRows(Table table, TableBucket bucket) {
        return client.patiently(() ->
                client.call("read " + FlussNames.describe(table.getTableInfo().getTablePath()), () -> {
                    try (BatchScanner scanner = table.newScan().limit(1).createBatchScanner(bucket)) {
                        CloseableIterator<InternalRow> rows;
                        while ((rows = scanner.pollBatch(Duration.ofSeconds(1))) != null) {
                            if (rows.hasNext()) {
                                return true;
                            }
                        }
                        return false;
                    }
                }));
    }
}
