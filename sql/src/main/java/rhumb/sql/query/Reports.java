package rhumb.sql.query;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.core.type.BasicType;
import rhumb.sql.type.ValueType;

/** The rows of DESCRIBE, SHOW TABLES and EXPLAIN. */
final class Reports {
    private static final List<Column> PLAN = columns(BasicType.STRING, "table", "columns", "skips_by");
    private static final List<Column> COUNTS = columns(
            BasicType.BIGINT,
            "files",
            "files_skipped",
            "row_groups",
            "row_groups_skipped",
            "rows_read",
            "result_rows",
            "millis");

    private Reports() {}

    static Relation describe(List<Column> columns) {
        List<Column> header = new ArrayList<>(columns(BasicType.STRING, "name", "type"));
        header.add(Column.of("nullable", BasicType.BOOLEAN));
        return table(
                header,
                columns.stream()
                        .map(column -> List.of(column.name(), spelling(ValueType.of(column)), column.nullable())));
    }

    static Relation tables(List<TableId> ids) {
        return table(
                columns(BasicType.STRING, "name"),
                ids.stream().map(Tables::nameOf).sorted().map(List::of));
    }

    static Relation explain(List<TableScan> scans) {
        return table(PLAN, scans.stream().map(TableScan::plan));
    }

    /** Runs the query. A scan that a LIMIT ended early has no counts of what it skipped. */
    static Relation analyze(Relation query, List<TableScan> scans) {
        long start = System.nanoTime();
        long count = 0;
        while (query.rows().next() != null) {
            count++;
        }
        List<Long> totals = List.of(count, TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
        List<Column> header = Stream.concat(PLAN.stream(), COUNTS.stream()).toList();
        Stream<List<?>> starts = scans.isEmpty()
                ? Stream.of(Collections.nCopies(header.size() - totals.size(), null))
                : scans.stream().map(scan -> joined(scan.plan(), scan.skipped(), List.of(scan.rowsRead())));
        return table(header, starts.map(row -> joined(row, totals)));
    }

    private static List<?> joined(List<?>... parts) {
        return Stream.of(parts).flatMap(List::stream).toList();
    }

    /** In full, where messages cut a long CRS short. */
    private static String spelling(ValueType type) {
        return type.crs() == null ? type.toString() : type.sqlType() + "('" + type.crs() + "')";
    }

    private static List<Column> columns(BasicType type, String... names) {
        return Arrays.stream(names).map(name -> Column.of(name, type)).toList();
    }

    private static Relation table(List<Column> columns, Stream<List<?>> rows) {
        return new Relation(
                columns, Rows.of(rows.<@Nullable Object[]>map(List::toArray).iterator()));
    }
}
