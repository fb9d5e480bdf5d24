package rhumb.connector.fluss.resync;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.fluss.client.table.Table;
import org.apache.fluss.metadata.TableChange;
import org.apache.fluss.metadata.TableDescriptor;
import org.apache.fluss.metadata.TableInfo;
import org.apache.fluss.metadata.TablePath;
import rhumb.connector.fluss.catalog.FlussCatalog;
import rhumb.connector.fluss.client.Client;
import rhumb.connector.fluss.client.FlussNames;
import rhumb.spi.SinkTableFactoryContext;
import rhumb.spi.StepFolder;
import rhumb.spi.resync.UnownedRows;
import rhumb.spi.resync.WrittenKeys;
import rhumb.spi.tables.PlannedWrite;
import rhumb.spi.tables.TableWrites;

/**
 * Whose a table's rows are. Fluss keeps no writer with a row, so each sink leaves its mark among the table's custom
 * properties. A table can be a sink's own if it was empty when that came, and has no other's mark; its {@link WrittenKeys} then
 * say which rows are. A mark is {@code rhumb.author.v1.<id>}, with the value {@code empty} or {@code rows} for what the sink found.
 *
 * @param mark the name of this sink's property
 * @param disjointKeys whether the job says that others write to its tables
 */
public record Ownership(String mark, boolean disjointKeys, UnownedRows unowned, StepFolder folder)
        implements Serializable {
    private static final String MARK = "rhumb.author.v1.";
    private static final String FOUND_EMPTY = "empty";
    private static final String FOUND_ROWS = "rows";

    public static Ownership of(SinkTableFactoryContext context) {
        return new Ownership(
                MARK + UUID.nameUUIDFromBytes((context.owner() + "\n" + context.stepId()).getBytes(UTF_8)),
                context.options().get(TableWrites.DISJOINT_KEYS),
                context.options().get(UnownedRows.OPTION),
                context.folder());
    }

    /** For a table that is made anew. Other jobs cannot go on in it, so their marks go. */
    public TableDescriptor marked(TableDescriptor table) {
        Map<String, String> custom = new HashMap<>(table.getCustomProperties());
        custom.keySet().removeIf(name -> name.startsWith(MARK));
        if (table.hasPrimaryKey()) {
            custom.put(mark, FOUND_EMPTY);
        }
        return table.withProperties(table.getProperties(), custom);
    }

    /** Before a run's first row. A job that filled the table before there were marks takes it as its own. */
    public void claim(FlussCatalog catalog, TablePath path, boolean filledBefore) {
        TableDescriptor table = catalog.descriptor(path);
        if (!table.hasPrimaryKey()) {
            return;
        }
        String marked = table.getCustomProperties().get(mark);
        boolean empty = !catalog.holdsRows(path);
        if (empty) {
            keysOf(path).forget();
        }
        if (empty || (marked == null && !filledBefore)) {
            folder.write(freshness(path), "");
        }
        String found = empty || (marked == null && filledBefore) ? FOUND_EMPTY : marked == null ? FOUND_ROWS : marked;
        if (!found.equals(marked)) {
            catalog.client().alter(path, List.of(TableChange.set(mark, found)));
        }
    }

    /** Whether the table held none of the job's rows when this state was begun. */
    boolean startedWithoutRowsIn(TablePath path) {
        return folder.read(freshness(path)).isPresent();
    }

    /** None where nothing would ever ask for them. */
    public Optional<WrittenKeys> writtenKeysOf(TablePath path) {
        return !disjointKeys && unowned != UnownedRows.DELETE ? Optional.of(keysOf(path)) : Optional.empty();
    }

    private WrittenKeys keysOf(TablePath path) {
        return new WrittenKeys(folder, FlussNames.describe(path));
    }

    /** Why a row of the table may not be this sink's, as a clause. */
    public Optional<String> doubt(TableInfo table) {
        Map<String, String> properties = table.getCustomProperties().toMap();
        if (properties.keySet().stream().anyMatch(name -> name.startsWith(MARK) && !name.equals(mark))) {
            return Optional.of("another job has written to it too");
        } else if (!FOUND_EMPTY.equals(properties.get(mark))) {
            return Optional.of("it held rows before this job came");
        }
        return disjointKeys ? Optional.of("disjoint_keys says that others write to it too") : Optional.empty();
    }

    /** The table as it is now, if it is still the one that the job has been filling. */
    public Table open(Client client, TablePath path) {
        Table table = client.table(path);
        String name = FlussNames.describe(path);
        if (folder.identityOf(name)
                .filter(filled -> !filled.equals(identityOf(table.getTableInfo())))
                .isPresent()) {
            throw PlannedWrite.replaced(name);
        }
        return table;
    }

    /** Another cluster at the same address counts its tables from 0 again. */
    public static String identityOf(TableInfo table) {
        return table.getTableId() + " of " + table.getCreatedTime();
    }

    private static String freshness(TablePath path) {
        return "no rows of the job in " + path;
    }
}
