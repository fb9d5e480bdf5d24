package rhumb.connector.mysql.cdc.binlog;

import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import rhumb.spi.error.JobException;

/** Turns the ways of naming a point in the binlog into a position on the server that answers now. */
public final class Positions {
    private static final String START_AGAIN = "  Run the job with --from-scratch to read the tables again.";

    private final BinlogQueries queries;
    private final BinlogAccess access;
    private final String server;

    public Positions(BinlogQueries queries, BinlogAccess access) throws SQLException {
        this.queries = queries;
        this.access = access;
        server = queries.serverUuid();
    }

    /** The end of the binlog, with everything before it visible to a new read. */
    public BinlogPosition latest() throws SQLException, InterruptedException {
        BinlogOffset offset = new Visibility(queries).awaitEnd();
        if (!queries.namesEveryTransaction()) {
            return position(offset, null);
        }
        GtidSet executed = queries.executedGtids();
        return position(offset, executed.minus(gtidsBetween(offset, queries.end())));
    }

    public BinlogPosition earliest() throws SQLException, InterruptedException {
        return at(BinlogOffset.startOf(queries.files().get(0)));
    }

    public BinlogPosition specific(BinlogOffset offset) throws SQLException, InterruptedException {
        List<String> files = queries.files();
        if (!files.contains(offset.file())) {
            throw new JobException("cannot start at " + offset + ": the server has no binlog " + offset.file() + ".\n"
                    + "  It has " + files.get(0) + " to " + files.get(files.size() - 1) + ".");
        }
        BinlogOffset end = queries.end();
        BinlogOffset reached = access.scan(
                server,
                BinlogOffset.startOf(offset.file()),
                offset.isBefore(end) ? offset : end,
                new TransactionListener() {});
        // The end of a closed file is the start of the next.
        if (!reached.equals(offset) && offset.position() > BinlogOffset.FIRST_EVENT && !endsFile(offset, reached)) {
            throw new JobException("cannot start at " + offset + ": no transaction starts there.\n" + "  One starts at "
                    + reached + ".");
        }
        return at(reached);
    }

    private boolean endsFile(BinlogOffset offset, BinlogOffset next) throws SQLException {
        return !next.file().equals(offset.file()) && queries.sizeOf(offset.file()) == offset.position();
    }

    /** Before the first transaction that was committed at the given time or later. */
    public BinlogPosition atTime(long epochMillis) throws SQLException, InterruptedException {
        List<String> files = queries.files();
        int index = files.size() - 1;
        // A file's time is cut to the second.
        while (index >= 0 && (fileCreated(files.get(index)) + 1) * 1000 > epochMillis) {
            index--;
        }
        if (index < 0 && !files.get(0).matches(".*\\.0*1")) {
            throw new JobException("cannot start at " + Instant.ofEpochMilli(epochMillis)
                    + ": the binlog of that time is purged.\n"
                    + "  The oldest one is " + files.get(0) + ". Give a later time, or use startup.mode = initial.");
        }
        BinlogOffset from = BinlogOffset.startOf(files.get(Math.max(index, 0)));
        return at(first(from, queries.end(), event -> event.committedMillis() >= epochMillis));
    }

    /** Before the first transaction that is not in the set. Later ones may be in it, and the reader passes over those. */
    public BinlogPosition after(GtidSet gtids) throws SQLException, InterruptedException {
        queries.requireExecuted(gtids);
        GtidSet lost = queries.purgedGtids().minus(gtids);
        if (!lost.isEmpty()) {
            throw new JobException("cannot go on from this job's position: the transactions " + lost
                    + " are purged from the binlog.\n" + START_AGAIN);
        }
        List<String> files = queries.files();
        int index = files.size() - 1;
        while (index > 0 && !gtids.containsAll(queries.gtidsBefore(files.get(index)))) {
            index--;
        }
        Predicate<GtidEvent> unread = event -> event.gtid() != null && !gtids.contains(event.gtid());
        return position(first(BinlogOffset.startOf(files.get(index)), queries.end(), unread), gtids);
    }

    /** A saved position, checked, or found again by its GTIDs where its offset no longer holds. */
    public BinlogPosition resume(BinlogPosition saved) throws SQLException, InterruptedException {
        BinlogOffset offset = saved.offset();
        String obstacle;
        if (!saved.server().equals(server)) {
            obstacle = "that position belongs to the MySQL server " + saved.server() + ", and " + server
                    + " answers now.\n  A job can move to another server only with gtid_mode = ON on both.";
        } else if (queries.sizeOf(offset.file()) < 0) {
            obstacle = "the binlog " + offset.file() + " is purged.\n"
                    + "  To keep binlogs longer: SET PERSIST binlog_expire_logs_seconds = 2592000;";
        } else if (queries.sizeOf(offset.file()) < offset.position()
                || fileCreated(offset.file()) != saved.fileCreated()) {
            obstacle = "the binlog " + offset.file() + " is not the one that was read; it was reset or cut short.";
        } else {
            return saved;
        }
        if (saved.gtids() == null || !queries.namesEveryTransaction()) {
            throw new JobException("cannot resume at " + offset + ": " + obstacle + "\n" + START_AGAIN);
        }
        if (saved.server().equals(server) && mayHaveReusedNumbers(saved, saved.gtids())) {
            throw new JobException("cannot resume at " + offset + ": the binlog " + offset.file()
                    + " was reset or cut short, so the GTIDs that this job has read may now name other transactions.\n"
                    + START_AGAIN);
        }
        try {
            return after(saved.gtids());
        } catch (JobException e) {
            throw new JobException(e.getMessage() + "\n  The job had read up to " + offset + ".", e);
        }
    }

    /**
     * Files are purged in order, so a server that has lost the job's file has lost all that the job read. One that lost
     * only the file's end numbers its own transactions from there again, while a replica fetches the same ones.
     */
    private boolean mayHaveReusedNumbers(BinlogPosition saved, GtidSet read) throws SQLException {
        GtidSet unpurged = read.minus(queries.purgedGtids());
        String file = saved.offset().file();
        boolean cutShort = queries.sizeOf(file) >= 0 && fileCreated(file) == saved.fileCreated();
        return cutShort ? unpurged.hasAnyFrom(server) : !unpurged.isEmpty();
    }

    private BinlogPosition at(BinlogOffset offset) throws SQLException, InterruptedException {
        if (!queries.namesEveryTransaction()) {
            return position(offset, null);
        }
        GtidSet before = queries.purgedGtids().plus(queries.gtidsBefore(offset.file()));
        return position(offset, before.plus(gtidsBetween(BinlogOffset.startOf(offset.file()), offset)));
    }

    private BinlogPosition position(BinlogOffset offset, @Nullable GtidSet gtids) throws SQLException {
        return new BinlogPosition(server, offset, fileCreated(offset.file()), gtids);
    }

    private long fileCreated(String file) throws SQLException {
        try (BinlogConnection connection = access.open(server, BinlogOffset.startOf(file))) {
            return connection.fileCreated();
        }
    }

    private GtidSet gtidsBetween(BinlogOffset from, BinlogOffset to) throws SQLException, InterruptedException {
        GtidSet[] seen = {GtidSet.EMPTY};
        first(from, to, event -> {
            seen[0] = event.gtid() == null ? seen[0] : seen[0].plus(event.gtid());
            return false;
        });
        return seen[0];
    }

    /** Where the first such transaction between the offsets starts, or else {@code end}. */
    private BinlogOffset first(BinlogOffset from, BinlogOffset end, Predicate<GtidEvent> test)
            throws SQLException, InterruptedException {
        List<BinlogOffset> found = new ArrayList<>();
        access.scan(server, from, end, new TransactionListener() {
            @Override
            public boolean begins(GtidEvent event, BinlogOffset start) {
                if (test.test(event)) {
                    found.add(start);
                }
                return false;
            }

            @Override
            public boolean isDone() {
                return !found.isEmpty();
            }
        });
        return found.isEmpty() ? end : found.get(0);
    }
}
