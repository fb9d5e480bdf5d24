package rhumb.sql.query;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import net.sf.jsqlparser.statement.DescribeStatement;
import net.sf.jsqlparser.statement.ExplainStatement;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.create.table.CreateTable;
import net.sf.jsqlparser.statement.insert.Insert;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.show.ShowTablesStatement;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Values;
import rhumb.spi.error.JobException;
import rhumb.sql.syntax.SqlText;

/** Runs SQL over literals, files and a warehouse, as {@code rhumb query} does. For one thread at a time. */
public final class QuerySession implements AutoCloseable {
    private final Tables tables;
    private final Skipping skipping;
    private boolean begun;

    /** With no warehouse, the tables that are created stay in memory until the session is closed. */
    public QuerySession(@Nullable Path warehouse, Skipping skipping) {
        this.tables = new Tables(warehouse);
        this.skipping = skipping;
    }

    /**
     * Runs the statements in turn. None runs unless all can be parsed, and each is checked just before it runs.
     *
     * @throws JobException for the first that fails, which then changes no table; those before it stay done
     */
    public void run(String sql, ResultReceiver receiver) {
        SqlText text = SqlText.parse(sql);
        for (Statement statement : text.statements()) {
            Execution execution = new Execution(tables, skipping);
            try (execution) {
                run(statement, text, execution, receiver);
                begun = true;
            } catch (OutOfMemoryError e) {
                throw MemoryWatch.exhausted("The query");
            } catch (StackOverflowError e) {
                throw new JobException("the query is too long or nests too deep. Make it simpler.", e);
            } finally {
                begun |= execution.scans().stream().anyMatch(scan -> scan.rowsRead() > 0);
            }
        }
    }

    /** Runs the statements, and returns the last result that has rows to give; or one with no columns. */
    public QueryResult query(String sql) {
        AtomicReference<QueryResult> last = new AtomicReference<>(new QueryResult(List.of(), List.of()));
        run(sql, (columns, rows) -> {
            List<List<@Nullable Object>> all = new ArrayList<>();
            rows.forEachRemaining(row -> all.add(Collections.unmodifiableList(Arrays.asList(row))));
            last.set(new QueryResult(columns, Collections.unmodifiableList(all)));
        });
        return requireNonNull(last.get());
    }

    /** Whether a row has been read or a statement done, after which a fault is no longer a refusal. */
    public boolean hasBegun() {
        return begun;
    }

    @Override
    public void close() {
        tables.close();
    }

    private void run(Statement statement, SqlText text, Execution execution, ResultReceiver receiver) {
        if (statement instanceof CreateTable create) {
            receiver.changed(new TableChanges(new QueryReader(text), tables, execution).create(create));
        } else if (statement instanceof Insert insert) {
            receiver.changed(new TableChanges(new QueryReader(text), tables, execution).insert(insert));
        } else {
            Relation result = resultOf(statement, text, execution);
            receiver.rows(result.columns(), result.rows().iterator());
        }
    }

    private Relation resultOf(Statement statement, SqlText text, Execution execution) {
        QueryReader reader = new QueryReader(text);
        if (statement instanceof Select select) {
            return execution.plan(reader.read(select));
        } else if (statement instanceof DescribeStatement describe) {
            return Reports.describe(
                    tables.open(reader.table(describe.getTable())).table().columns());
        } else if (statement instanceof ShowTablesStatement show) {
            QueryReader.requireNothingElse(show, "SHOW TABLES", text.whole());
            return Reports.tables(tables.warehouse().listTables());
        } else if (statement instanceof ExplainStatement explain && explain.getStatement() instanceof Select select) {
            String options = explain.getOptionList().stream()
                    .map(ExplainStatement.Option::formatOption)
                    .collect(Collectors.joining(" "));
            if (options.isEmpty() || options.equalsIgnoreCase("ANALYZE")) {
                Relation query = execution.plan(reader.read(select));
                return options.isEmpty()
                        ? Reports.explain(execution.scans())
                        : Reports.analyze(query, execution.scans());
            }
        }
        String start = statement.toString().lines().findFirst().orElse("");
        throw new JobException(
                "rhumb query cannot run " + Values.describe(start) + ".\n"
                        + "  It runs SELECT, VALUES, CREATE TABLE, INSERT, DESCRIBE, SHOW TABLES and EXPLAIN [ANALYZE] SELECT.");
    }
}
