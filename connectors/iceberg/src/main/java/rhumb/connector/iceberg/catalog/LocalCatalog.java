package rhumb.connector.iceberg.catalog;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.BaseMetastoreCatalog;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import rhumb.spi.storage.Storage;

/** A folder of tables, laid out as Iceberg's Hadoop catalog lays them out: {@code <namespace>/<table>}. */
final class LocalCatalog extends BaseMetastoreCatalog {
    private static final int DEEPEST_NAMESPACE = 8;

    private final String name;
    private final Path warehouse;

    LocalCatalog(String name, Path warehouse) {
        this.name = name;
        this.warehouse = warehouse;
    }

    @Override
    public String name() {
        return name;
    }

    List<TableIdentifier> allTables() throws IOException {
        List<TableIdentifier> tables = new ArrayList<>();
        collect(warehouse, List.of(), tables);
        return tables;
    }

    @Override
    public List<TableIdentifier> listTables(Namespace namespace) {
        return IcebergErrors.call("list " + warehouse, this::allTables).stream()
                .filter(table -> table.namespace().equals(namespace))
                .toList();
    }

    /** Leaves files that the table's metadata does not name. */
    @Override
    public boolean dropTable(TableIdentifier identifier, boolean purge) {
        LocalTableOperations operations = newTableOps(identifier);
        TableMetadata last = operations.current();
        if (last == null) {
            return false;
        }
        operations.unregister();
        if (purge) {
            CatalogUtil.dropTableData(operations.io(), last);
        }
        return true;
    }

    @Override
    public void renameTable(TableIdentifier from, TableIdentifier to) {
        throw new UnsupportedOperationException("a local table's name is its folder");
    }

    @Override
    protected boolean isValidMetadataIdentifier(TableIdentifier identifier) {
        return false;
    }

    @Override
    protected LocalTableOperations newTableOps(TableIdentifier identifier) {
        return new LocalTableOperations(Storage.path(defaultWarehouseLocation(identifier)));
    }

    @Override
    protected String defaultWarehouseLocation(TableIdentifier identifier) {
        return warehouse
                .getFileSystem()
                .getPath(warehouse.toString(), identifier.namespace().levels())
                .resolve(identifier.name())
                .toString();
    }

    private static void collect(Path folder, List<String> levels, List<TableIdentifier> tables) throws IOException {
        if (levels.size() > 1 && new LocalTableOperations(folder).latestVersion() > 0) {
            tables.add(TableIdentifier.of(levels.toArray(String[]::new)));
        } else if (levels.size() <= DEEPEST_NAMESPACE && Files.isDirectory(folder) && Files.isReadable(folder)) {
            try (Stream<Path> children = Files.list(folder)) {
                for (Path child : children.toList()) {
                    String level = child.getFileName().toString();
                    if (!level.startsWith(".")) {
                        collect(
                                child,
                                Stream.concat(levels.stream(), Stream.of(level)).toList(),
                                tables);
                    }
                }
            }
        }
    }
}
