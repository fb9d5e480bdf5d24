package rhumb.spi.source;

import java.io.Serializable;
import java.util.Set;
import rhumb.core.Internal;

/**
 * What later steps do with the columns of a source's table, for a source that must store rows. A column in neither set
 * is read, or may be, and no sink sees it as it is.
 *
 * @param shown those that reach a sink unchanged
 * @param unused those on which no result depends
 */
@Internal
public record ColumnUse(Set<String> shown, Set<String> unused) implements Serializable {
    public static final ColumnUse UNKNOWN = new ColumnUse(Set.of(), Set.of());

    public ColumnUse {
        shown = Set.copyOf(shown);
        unused = Set.copyOf(unused);
    }
}
