package rhumb.connector.file.rows;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import rhumb.core.table.Column;
import rhumb.spi.scan.Condition;
import rhumb.spi.scan.Scan;

/** Reads the files of one format. */
public interface FileRows {
    /**
     * What to read from one file.
     *
     * @param table all columns of the table that the file belongs to
     * @param inPath the columns whose values the file's folders name, and which it may therefore lack
     * @param wanted the columns of each row given; one that the file lacks is null
     */
    record Request(
            Path file, List<Column> table, Set<String> inPath, List<Column> wanted, List<Condition> conditions) {}

    /** The columns that hold every value of the files. */
    List<Column> findColumns(List<Path> files);

    /** Refuses a file that is known, without reading its rows, not to give the declared columns. */
    default void check(Request request) {
        scan(request).close();
    }

    Scan scan(Request request);
}
