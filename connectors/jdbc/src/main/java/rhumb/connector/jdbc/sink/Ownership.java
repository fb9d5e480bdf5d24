package rhumb.connector.jdbc.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import rhumb.cdc.sink.TargetSession;
import rhumb.cdc.sink.TargetTable;
import rhumb.spi.SinkTableFactoryContext;
import rhumb.spi.StepFolder;
import rhumb.spi.error.JobException;
import rhumb.spi.resync.UnownedRows;
import rhumb.spi.resync.WrittenKeys;
import rhumb.spi.tables.TableWrites;

/**
 * Whose a table's rows are. A row does not say who wrote it, so each sink leaves its mark in the table's comment. A table
 * can be a sink's own if it was empty when that came, and has no other's mark; its {@link WrittenKeys} then say which rows are. The mark also tells the table from a later one
 * of its name.
 *
 * @param disjointKeys whether the job says that others write to its tables
 */
record Ownership(UUID author, boolean disjointKeys, UnownedRows unowned, StepFolder folder) implements Serializable {
    private static final Pattern MARK = Pattern.compile(" ?\\[rhumb\\.author\\.v1 (\\S+) (empty|rows)]");
    private static final String FOUND_EMPTY = "empty";
    private static final String FOUND_ROWS = "rows";

    static Ownership of(SinkTableFactoryContext context) {
        return new Ownership(
                authorOf(context),
                context.options().get(TableWrites.DISJOINT_KEYS),
                context.options().get(UnownedRows.OPTION),
                context.folder());
    }

    static UUID authorOf(SinkTableFactoryContext context) {
        return UUID.nameUUIDFromBytes((context.owner() + "\n" + context.stepId()).getBytes(UTF_8));
    }

    /** A comment for a table that is made anew. The source's may have marks, which mean nothing here. */
    String ofNewTable(String comment) {
        return marked(MARK.matcher(comment).replaceAll(""), FOUND_EMPTY);
    }

    /** Before a run's first row. A user who may not set the comment leaves no mark, and so never owns the table. */
    void claim(TargetSession session, List<PlannedTable> inputs, boolean holdsRows, boolean filledBefore) {
        PlannedTable planned = inputs.get(0);
        TargetTable table = planned.table(session);
        Optional<String> marked = found(table);
        if (!holdsRows) {
            inputs.forEach(input -> keysOf(input).forget());
        }
        if (!holdsRows || (marked.isEmpty() && !filledBefore)) {
            folder.write(freshness(planned), "");
        }
        String found = holdsRows ? marked.orElse(FOUND_ROWS) : FOUND_EMPTY;
        if (!marked.equals(Optional.of(found))
                && Transactions.get(
                        session,
                        "mark " + table.id(),
                        () -> session.comment(table.id(), marked(table.comment(), found)))) {
            folder.noteIdentity(planned.target(), identity(table));
        }
    }

    Optional<String> identityOf(TargetTable table) {
        return found(table).map(any -> identity(table));
    }

    /** The table as it is now, if it is still the one that the job has been filling. */
    TargetTable open(TargetSession session, PlannedTable planned) {
        TargetTable table = planned.table(session);
        if (found(table).isEmpty() && folder.identityOf(planned.target()).isPresent()) {
            throw new JobException("cannot write to " + planned.target() + ": its comment has lost the job's mark,"
                    + " so it may be another table of that name.\n  If it is the same, add " + marked("", FOUND_ROWS)
                    + " to its comment. Otherwise run with --from-scratch.");
        }
        return table;
    }

    /** Whether the table held none of the job's rows when this state was begun. */
    boolean startedWithoutRowsIn(PlannedTable planned) {
        return folder.read(freshness(planned)).isPresent();
    }

    /** None where nothing would ever ask for them. */
    Optional<WrittenKeys> writtenKeysOf(PlannedTable planned) {
        return planned.changelog() && (planned.shared() || !disjointKeys) && unowned != UnownedRows.DELETE
                ? Optional.of(keysOf(planned))
                : Optional.empty();
    }

    /** Inputs that share a table have their own. */
    WrittenKeys keysOf(PlannedTable planned) {
        return new WrittenKeys(
                folder,
                planned.target() + (planned.shared() ? "\n" + planned.input().id() : ""));
    }

    /** Why even a row that the sink has written may not be this input's, as a clause. */
    Optional<String> doubtBeforeDeleting(PlannedTable planned, TargetTable table) {
        if (unowned == UnownedRows.DELETE) {
            return Optional.empty();
        }
        return planned.shared() ? Optional.of("other tables of the job go there too") : doubt(table);
    }

    /** The same for a sweep, which tells the inputs of a shared table apart by their written keys. */
    Optional<String> doubtBeforeSweeping(PlannedTable planned, TargetTable table) {
        return planned.shared() && writtenKeysOf(planned).isPresent()
                ? doubtFromMarks(table)
                : doubtBeforeDeleting(planned, table);
    }

    /** Why a row of the table may not be this sink's, as a clause. */
    Optional<String> doubt(TargetTable table) {
        return doubtFromMarks(table)
                .or(() -> Optional.of("disjoint_keys says that others write to it too")
                        .filter(any -> disjointKeys));
    }

    private Optional<String> doubtFromMarks(TargetTable table) {
        if (MARK.matcher(table.comment()).results().anyMatch(mark -> !isOwn(mark))) {
            return Optional.of("another job has written to it too");
        } else if (found(table).isEmpty()) {
            return Optional.of("the user may not set its comment, where the job notes that a table is its own");
        } else if (!found(table).get().equals(FOUND_EMPTY)) {
            return Optional.of("it held rows before this job came");
        }
        return Optional.empty();
    }

    private Optional<String> found(TargetTable table) {
        return MARK.matcher(table.comment())
                .results()
                .filter(this::isOwn)
                .map(mark -> mark.group(2))
                .findFirst();
    }

    private String marked(String comment, String found) {
        String others = MARK.matcher(comment).replaceAll(mark -> isOwn(mark) ? "" : "$0");
        return (others.isEmpty() ? "" : others + " ") + "[rhumb.author.v1 " + author + " " + found + "]";
    }

    private boolean isOwn(MatchResult mark) {
        return mark.group(1).equals(author.toString());
    }

    private String identity(TargetTable table) {
        return table.id() + " of " + author;
    }

    private static String freshness(PlannedTable planned) {
        return "no rows of the job in " + planned.target();
    }
}
