package rhumb.connector.iceberg.catalog;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.rest.RESTCatalog;
import rhumb.connector.iceberg.value.RhumbTypes;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.Catalog;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Spelling;
import rhumb.spi.storage.Storage;

/** An open catalog, whose failures are those that the user should hear of. */
public record IcebergCatalog(CatalogSettings settings, org.apache.iceberg.catalog.Catalog catalog) implements Catalog {

    public static IcebergCatalog open(CatalogSettings settings) {
        if (settings.kind() == CatalogSettings.Kind.LOCAL) {
            return new IcebergCatalog(settings, new LocalCatalog(settings.name(), Storage.path(settings.location())));
        }
        Map<String, String> properties = new HashMap<>(settings.properties());
        properties.putIfAbsent(CatalogProperties.FILE_IO_IMPL, LocalOrS3FileIO.class.getName());
        RESTCatalog rest = new RESTCatalog();
        IcebergErrors.run("open " + settings, () -> rest.initialize(settings.name(), properties));
        return new IcebergCatalog(settings, rest);
    }

    @Override
    public List<TableId> listTables() {
        return IcebergErrors.call(
                "list the tables of " + settings,
                () -> (catalog instanceof LocalCatalog local ? local.allTables() : tablesUnder(Namespace.empty()))
                        .stream()
                                .map(table -> TableId.of(table.namespace().toString(), table.name()))
                                .sorted(Comparator.comparing(TableId::toString))
                                .toList());
    }

    @Override
    public Optional<CatalogTable> findTable(TableId id) {
        TableName name = TableName.of(id);
        return find(name).map(table -> RhumbTypes.tableOf(settings.name(), name.id(), table, table.schema()));
    }

    /** The table as it is now. */
    public Optional<Table> find(TableName name) {
        return IcebergErrors.call("open " + name.describe() + " in " + settings, () -> {
            try {
                Table table = catalog.loadTable(name.identifier());
                if (table.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
                    throw new JobException(name.describe() + " is encrypted, and Rhumb handles no encrypted table.");
                }
                return Optional.of(table);
            } catch (NoSuchTableException e) {
                return Optional.empty();
            }
        });
    }

    public Table load(TableName name) {
        return find(name)
                .orElseThrow(() -> new JobException(name.describe() + " does not exist in " + settings + "."
                        + Spelling.didYouMean(
                                name.id().toString(),
                                listTables().stream().map(TableId::toString).toList())));
    }

    /** A table that appears when the transaction commits. */
    public Transaction startCreating(
            TableName name, Schema schema, PartitionSpec spec, Map<String, String> properties) {
        return catalog.newCreateTableTransaction(name.identifier(), schema, spec, properties);
    }

    public void create(TableName name, Schema schema, PartitionSpec spec, Map<String, String> properties) {
        IcebergErrors.run("create " + name.describe() + " in " + settings, () -> {
            if (catalog instanceof SupportsNamespaces namespaces) {
                for (int depth = 1; depth <= name.namespace().size(); depth++) {
                    Namespace level =
                            Namespace.of(name.namespace().subList(0, depth).toArray(String[]::new));
                    if (!namespaces.namespaceExists(level)) {
                        namespaces.createNamespace(level);
                    }
                }
            }
            catalog.createTable(name.identifier(), schema, spec, properties);
        });
    }

    /** Deletes the table's files too. */
    public void drop(TableName name) {
        IcebergErrors.run("drop " + name.describe(), () -> catalog.dropTable(name.identifier(), true));
    }

    @Override
    public void close() {
        IcebergErrors.run("close " + settings, ((java.io.Closeable) catalog)::close);
    }

    private List<TableIdentifier> tablesUnder(Namespace parent) {
        List<TableIdentifier> tables = new ArrayList<>(parent.isEmpty() ? List.of() : catalog.listTables(parent));
        ((SupportsNamespaces) catalog)
                .listNamespaces(parent).stream()
                        .filter(child -> child.length() > parent.length())
                        .forEach(child -> tables.addAll(tablesUnder(child)));
        return tables;
    }
}
