package rhumb.core.table;

import java.io.Serializable;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rhumb.core.Internal;

/**
 * An immutable description of a table. Equality is by value and walks every column, so a hot path that caches
 * something for each table compares by identity first.
 *
 * @param catalog the name of the catalog that it came from, such as {@code MySQL}
 * @param keys at most one primary key, and any others
 * @param alias what a transform has named it, if one has
 */
public record CatalogTable(
        String catalog,
        TableId id,
        List<Column> columns,
        List<Key> keys,
        @Nullable String comment,
        @Nullable Alias alias)
        implements Serializable {
    /**
     * A table keeps its id when it is renamed or merged, so that its rows can still be read, resynced and removed apart
     * from those of others.
     *
     * @param whole the table that it is a shard of, by the name that the merge gave
     */
    public record Alias(TableId name, @Nullable TableId whole) implements Serializable {}

    public CatalogTable(String catalog, TableId id, List<Column> columns, List<Key> keys, @Nullable String comment) {
        this(catalog, id, columns, keys, comment, null);
    }

    public CatalogTable {
        columns = List.copyOf(columns);
        keys = List.copyOf(keys);
        Set<String> names = new HashSet<>();
        for (Column column : columns) {
            if (!names.add(column.name())) {
                throw new IllegalArgumentException("table " + id + " has two columns named \"" + column.name() + "\"");
            }
        }
        for (Key key : keys) {
            for (String name : key.columns()) {
                if (!names.contains(name)) {
                    throw new IllegalArgumentException(
                            "a key of table " + id + " names \"" + name + "\", which is not one of its columns");
                }
            }
        }
        if (keys.stream().filter(key -> key.kind() == Key.Kind.PRIMARY_KEY).count() > 1) {
            throw new IllegalArgumentException("table " + id + " has two primary keys");
        }
    }

    /** What its targets are named after, and what later steps' options call it. Several tables may have one name. */
    public TableId name() {
        return alias == null ? id : alias.name();
    }

    /** The table that it is a shard of. The job's author vouches that shards of one table have no key in common. */
    public Optional<TableId> whole() {
        return Optional.ofNullable(alias).map(Alias::whole);
    }

    public CatalogTable withAlias(Alias other) {
        return new CatalogTable(catalog, id, columns, keys, comment, other);
    }

    public CatalogTable withColumns(List<Column> otherColumns, List<Key> otherKeys) {
        return new CatalogTable(catalog, id, otherColumns, otherKeys, comment, alias);
    }

    public Optional<Key> primaryKey() {
        return keys.stream().filter(key -> key.kind() == Key.Kind.PRIMARY_KEY).findFirst();
    }

    /** The names of the primary key's columns; none when there is no such key. */
    public List<String> primaryKeyColumns() {
        return primaryKey().map(Key::columns).orElse(List.of());
    }

    /** Whether a key keeps two rows from having the same values in these columns. */
    public boolean isUniqueBy(List<String> names) {
        return keys.stream()
                .filter(key -> key.kind() == Key.Kind.PRIMARY_KEY || key.kind() == Key.Kind.UNIQUE_KEY)
                .anyMatch(key -> names.containsAll(key.columns()));
    }

    public List<String> columnNames() {
        return columns.stream().map(Column::name).toList();
    }

    /** The names of its columns, and the paths of the fields inside them. */
    @Internal
    public List<String> paths() {
        return columns.stream().flatMap(Column::andFields).map(Column::name).toList();
    }

    public Optional<Column> column(String name) {
        return columns.stream().filter(column -> column.name().equals(name)).findFirst();
    }

    /** The positions of the named columns, all of which must exist. */
    public int[] indexesOf(List<String> names) {
        List<String> all = columnNames();
        int[] indexes = names.stream().mapToInt(all::indexOf).toArray();
        if (Arrays.stream(indexes).anyMatch(index -> index < 0)) {
            throw new IllegalArgumentException("table " + id + " lacks one of the columns " + names);
        }
        return indexes;
    }
}
