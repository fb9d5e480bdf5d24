package rhumb.engine.merge;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Event;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.engine.direct.TableFlows;
import rhumb.engine.plan.Plan;
import rhumb.engine.plan.PlannedSink;
import rhumb.engine.secret.Shipped;
import rhumb.engine.secret.Shipping;
import rhumb.spi.Backlog;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Location;
import rhumb.spi.sink.Linger;
import rhumb.spi.source.PresentTables;

/**
 * Holds back a change that gives a shard a key or takes one from it, and all events behind that, until the source has shown
 * which other shards have the key. The rows of a load carry no time, and pass: {@link MergedKeys} has compared those.
 */
public final class MergeGuard extends AbstractStreamOperator<Event> implements OneInputStreamOperator<Event, Event> {
    private static final long serialVersionUID = 1;
    private static final long LINGER_MILLIS = 10;
    private static final long MOST_HELD_BYTES = 2 << 20;

    private record Member(ShardReader reader, Rivals rivals) {
        /** One source table may go into two merges. */
        boolean isOf(Event event) {
            return reader.shard().whole().equals(event.table().whole().orElse(null));
        }
    }

    private final Shipped<List<List<Shard>>> groups;
    private final Location location;
    private transient Map<TableId, List<Member>> members = Map.of();
    private transient List<StreamRecord<Event>> held = List.of();
    private transient Set<Rivals> due = Set.of();
    private long heldBytes;
    private transient @Nullable Linger linger;

    private MergeGuard(Shipped<List<List<Shard>>> groups, Location location) {
        this.groups = groups;
        this.location = location;
    }

    /** Empty where no two of the sink's tables could come to have a key in common. */
    public static Optional<MergeGuard> before(PlannedSink sink, Plan plan, Shipping shipping) {
        Set<CatalogTable> merged =
                MergedKeys.mergesOf(sink).stream().flatMap(List::stream).collect(Collectors.toSet());
        if (merged.isEmpty()) {
            return Optional.empty();
        }
        List<List<Shard>> groups = TableFlows.of(plan).flows().stream()
                .filter(flow -> flow.sink().equals(sink) && merged.contains(flow.table()))
                .flatMap(flow -> Shard.of(flow, MergedKeys.keyOf(flow)).stream())
                .collect(Collectors.groupingBy(Shard::keySpace, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .filter(shards -> shards.size() > 1)
                .toList();
        return groups.isEmpty()
                ? Optional.empty()
                : Optional.of(new MergeGuard(shipping.of(groups), sink.step().location()));
    }

    @Override
    public void open() throws Exception {
        super.open();
        members = new HashMap<>();
        held = new ArrayList<>();
        due = new LinkedHashSet<>();
        linger = new Linger(getProcessingTimeService(), LINGER_MILLIS, this::release);
        Map<String, Function<TableId, PresentTables.Table>> openers = new HashMap<>();
        for (List<Shard> group : groups.get()) {
            List<ShardReader> readers = group.stream()
                    .map(shard -> new ShardReader(
                            shard,
                            openers.computeIfAbsent(
                                    shard.source(), unseen -> shard.tables().opener())))
                    .toList();
            Rivals rivals = new Rivals(readers);
            readers.forEach(reader -> members.computeIfAbsent(reader.shard().id(), unseen -> new ArrayList<>())
                    .add(new Member(reader, rivals)));
        }
    }

    @Override
    public void processElement(StreamRecord<Event> element) throws InterruptedException {
        Event event = element.getValue();
        for (Member member : members.getOrDefault(event.table().id(), List.of())) {
            if (member.isOf(event)) {
                member.reader().follow(event);
                if (event instanceof Row row
                        && element.getTimestamp() != Backlog.NO_TIME
                        && member.rivals().note(member.reader(), row)) {
                    due.add(member.rivals());
                }
            }
        }
        if (due.isEmpty()) {
            output.collect(element);
        } else {
            hold(element);
        }
    }

    private void hold(StreamRecord<Event> element) throws InterruptedException {
        held.add(element.copy(element.getValue()));
        heldBytes += element.getValue() instanceof Row row ? row.estimatedBytes() : 0;
        if (heldBytes >= MOST_HELD_BYTES) {
            release();
        } else {
            requireNonNull(linger).start();
        }
    }

    private void release() throws InterruptedException {
        try {
            for (Rivals rivals : due) {
                rivals.settle().forEach(survivor -> held.add(held.get(0).copy(survivor)));
            }
        } catch (JobException e) {
            throw e.at(location);
        }
        due.clear();
        held.forEach(output::collect);
        held.clear();
        heldBytes = 0;
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) throws InterruptedException {
        release();
    }

    @Override
    public void finish() throws InterruptedException {
        release();
    }

    @Override
    public void close() throws Exception {
        if (members != null) {
            members.values()
                    .forEach(each -> each.forEach(member -> member.reader().close()));
        }
        super.close();
    }
}
