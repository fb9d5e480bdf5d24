package rhumb.engine.verify;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import rhumb.core.table.TableId;
import rhumb.engine.direct.TableFlow;
import rhumb.spi.verify.ColumnDifference;

/** Counts what is found in one target, mends it on request, and lists as much as there is room for. */
final class Findings {
    private final Sides sides;
    private final VerifyRequest request;
    private final List<Difference> listed;
    private final Map<Difference.Kind, Long> byKind = new EnumMap<>(Difference.Kind.class);
    private long checked;
    private long foreign;
    private long refused;
    private long repaired;
    private long inFlight;
    private long undecided;

    /** The list is shared by all targets. */
    Findings(Sides sides, VerifyRequest request, List<Difference> listed) {
        this.sides = sides;
        this.request = request;
        this.listed = listed;
    }

    void checked(long rows) {
        checked += rows;
    }

    void inFlight(long rows) {
        inFlight += rows;
    }

    void undecided(long rows) {
        undecided += rows;
    }

    /** A source row that makes no key is missing whatever the target holds. */
    void keyless(Expected row) {
        add(new Difference(
                Difference.Kind.MISSING,
                sides.pairing().describe(),
                row.table(),
                null,
                List.of(),
                false,
                row.refusal(),
                false));
    }

    /** Differences that no running job is about to remove. */
    void confirmed(List<Look> looks) {
        List<Look> toMend = new ArrayList<>();
        List<Difference> mended = new ArrayList<>();
        for (Look look : looks) {
            if (request.action() == VerifyRequest.Action.CHECK || isSpared(look)) {
                add(differenceOf(look));
            } else {
                toMend.add(look);
                mended.add(differenceOf(look));
            }
        }
        Map<String, String> failures = Mender.mend(sides, toMend, this::isSpared);
        mended.forEach(difference -> add(difference.afterRepair(failures.get(difference.key()))));
    }

    private boolean isSpared(Look look) {
        return request.action() != VerifyRequest.Action.REPAIR_AND_DELETE_OTHERS && look.isForeign(sides.target());
    }

    Counts counts() {
        return new Counts(
                checked,
                byKind.getOrDefault(Difference.Kind.MISSING, 0L),
                byKind.getOrDefault(Difference.Kind.EXTRA, 0L),
                byKind.getOrDefault(Difference.Kind.DIFFERENT, 0L),
                foreign,
                refused,
                repaired,
                inFlight,
                undecided);
    }

    private void add(Difference difference) {
        byKind.merge(difference.kind(), 1L, Long::sum);
        foreign += difference.foreign() && !difference.repaired() && difference.reason() == null ? 1 : 0;
        refused += difference.reason() == null ? 0 : 1;
        repaired += difference.repaired() ? 1 : 0;
        if (listed.size() < request.listed()) {
            listed.add(difference);
        }
    }

    private Difference differenceOf(Look look) {
        List<TableFlow> routes = sides.pairing().routes();
        TableId table = !look.expected().isEmpty()
                ? look.expected().get(0).table()
                : routes.size() == 1 ? routes.get(0).table().id() : null;
        List<ColumnDifference> columns = look.found().size() > 1
                        && !look.expected().isEmpty()
                ? List.of(new ColumnDifference("*", "1 row", look.found().size() + " rows"))
                : look.columns();
        return new Difference(
                look.kind(),
                sides.pairing().describe(),
                table,
                look.key(),
                columns,
                look.isForeign(sides.target()),
                look.obstacle(),
                false);
    }
}
