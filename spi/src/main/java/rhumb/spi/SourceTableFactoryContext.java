package rhumb.spi;

import java.util.Set;
import rhumb.core.Internal;
import rhumb.core.table.TableId;
import rhumb.spi.option.Options;

/**
 * A source gets options and no tables: it finds its own.
 *
 * @param defaultTableName the name for a table that has none: {@code plugin_output}, or one made by rule
 * @param leftOut tables that a pattern is not to match, since they cannot join the running job
 */
public record SourceTableFactoryContext(
        String connector,
        Options options,
        JobMode mode,
        String defaultTableName,
        @Internal Set<TableId> leftOut) implements FactoryContext {
    @Internal
    public SourceTableFactoryContext {
        leftOut = Set.copyOf(leftOut);
    }

    @Internal
    public SourceTableFactoryContext(String connector, Options options, JobMode mode, String defaultTableName) {
        this(connector, options, mode, defaultTableName, Set.of());
    }
}
