package rhumb.engine.service;

import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import rhumb.core.table.TableId;
import rhumb.engine.flink.FlinkJob;
import rhumb.engine.plan.Plan;
import rhumb.engine.state.Start;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.spi.error.UserLog;

/** Beside one run, looks for tables that have come to match the job, and plans and checks the job with them. */
final class NewTables implements AutoCloseable {
    private static final Duration LEAST_PAUSE = Duration.ofSeconds(2);

    /** So that a large catalog does not keep its server busy. */
    private static final int PAUSES_PER_LOOK = 20;

    private final Plan running;
    private final Replanner planner;
    private final Set<TableId> refused;
    private final Thread thread = new Thread(this::watch, "rhumb-new-tables");
    private volatile boolean following;
    private @Nullable FlinkJob ready;
    private boolean closed;
    private final Set<String> told = new HashSet<>();
    /** False while a look may yet find more tables to be fit. */
    private volatile boolean found;

    /** @param refused tables that are no reason for another try, since the last one failed only after the job had stopped */
    NewTables(Plan running, Replanner planner, Set<TableId> refused) {
        this.running = running;
        this.planner = planner;
        this.refused = Set.copyOf(refused);
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    /** Not every snapshot can be resumed, so the job is stopped only while it does nothing but follow its logs. */
    void noteFollowing(boolean now) {
        following = now;
    }

    synchronized boolean isReady() {
        return ready != null && found && following;
    }

    /** The job with its new tables, if it has passed its checks. The caller closes its plan. */
    synchronized @Nullable FlinkJob take() {
        FlinkJob taken = ready;
        ready = null;
        return taken;
    }

    /** The tables that the plan's sources match now, and lack. */
    static Set<TableId> of(Plan plan) {
        return plan.sources().stream()
                .flatMap(source -> source.source().newTables().stream())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    static String cannotJoin(Collection<TableId> tables, RuntimeException why) {
        return "the job goes on without "
                + tables.stream().map(TableId::toString).collect(Collectors.joining(", ")) + ": " + why.getMessage();
    }

    private void watch() {
        try {
            long pause = LEAST_PAUSE.toMillis();

            while (!found) {
                Thread.sleep(pause);
                long began = System.nanoTime();
                found = following && look();
                pause = Math.max(
                        LEAST_PAUSE.toMillis(),
                        PAUSES_PER_LOOK
                                * Duration.ofNanos(System.nanoTime() - began).toMillis());
            }
        } catch (InterruptedException runEnded) {
            // Its work is over.
        }
    }

    private boolean look() {
        try {
            Set<TableId> leftOut = of(running);
            List<TableId> candidates =
                    leftOut.stream().filter(table -> !refused.contains(table)).toList();
            return admit(candidates, leftOut);
        } catch (RuntimeException e) {
            if (isOutage(e)) {
                // The job tells of its own outages.
                LoggerFactory.getLogger(NewTables.class).debug("cannot look for new tables", e);
            } else {
                warn("the job goes on without its new tables: " + e.getMessage());
            }
            return false;
        }
    }

    /** Takes the fit ones out of those left out, halving the list until each unfit one stands alone. */
    private boolean admit(List<TableId> candidates, Set<TableId> leftOut) {
        if (candidates.isEmpty()) {
            return false;
        }
        try {
            candidates.forEach(leftOut::remove);
            return offer(planner.without(leftOut));
        } catch (JobException e) {
            leftOut.addAll(candidates);
            if (isOutage(e)) {
                throw e;
            } else if (candidates.size() == 1) {
                warn(cannotJoin(candidates, e));
                return false;
            }
            int half = candidates.size() / 2;
            boolean first = admit(candidates.subList(0, half), leftOut);
            return admit(candidates.subList(half, candidates.size()), leftOut) || first;
        }
    }

    static boolean isOutage(RuntimeException failure) {
        return ExceptionUtils.findThrowable(failure, OutageException.class).isPresent();
    }

    private synchronized void warn(String message) {
        if (!closed && told.add(message)) {
            UserLog.warn(message);
        }
    }

    private boolean offer(Plan next) {
        boolean kept = false;
        try {
            FlinkJob job = new FlinkJob(next);
            Start start = Start.of(next, Start.From.STATE);
            start.checkTargets(next);
            kept = !start.gainedTables(next).isEmpty() && keep(job);
            return kept;
        } finally {
            if (!kept) {
                next.close();
            }
        }
    }

    private synchronized boolean keep(FlinkJob job) {
        if (ready != null) {
            ready.plan().close();
        }
        ready = closed ? null : job;
        return !closed;
    }

    @Override
    public synchronized void close() {
        closed = true;
        thread.interrupt();
        if (ready != null) {
            ready.plan().close();
        }
    }
}
