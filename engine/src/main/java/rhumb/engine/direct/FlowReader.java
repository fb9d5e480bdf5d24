package rhumb.engine.direct;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Row;
import rhumb.engine.deadletter.Disclosure;
import rhumb.engine.plan.Disclosures;
import rhumb.spi.EventMapper;
import rhumb.spi.error.JobException;
import rhumb.spi.error.RowException;
import rhumb.spi.source.RowReceiver;
import rhumb.spi.source.SourceRows;

/** A source table's present rows as they would reach the sink. For one thread at a time. */
public final class FlowReader implements SourceRows {
    private final TableFlow flow;
    private final SourceRows source;
    private final List<EventMapper> mappers;

    /** For the rows that each mapper gets. */
    private final List<Disclosure> disclosures;

    /** For each of the sink's columns, the position of the source's that it copies, or -1. */
    private final int[] origins;

    FlowReader(TableFlow flow, SourceRows source) {
        this.flow = flow;
        this.source = source;
        mappers = flow.createMappers();
        disclosures = IntStream.range(0, mappers.size())
                .mapToObj(position -> Disclosures.along(flow.transforms().subList(position, mappers.size())))
                .toList();
        origins = flow.table().columnNames().stream()
                .mapToInt(name -> flow.origin(name)
                        .map(flow.sourceTable().columnNames()::indexOf)
                        .orElse(-1))
                .toArray();
    }

    /**
     * An unreadable row comes in the sink's columns too, with the values that the transforms only copy.
     *
     * @param limit counts the source's rows, before any is filtered out; or {@link SourceRows#ALL}
     */
    @Override
    public void read(long limit, RowReceiver receiver) {
        source.read(limit, mapping(receiver));
    }

    @Override
    public void readInSteps(int rows, Runnable pause, RowReceiver receiver) {
        source.readInSteps(rows, pause, mapping(receiver));
    }

    /**
     * As {@link SourceRows#readKeys}, by columns of the sink's table. The source is asked by those that the transforms
     * only copy, and is read whole where there are none.
     */
    @Override
    public void readKeys(List<String> columns, List<List<Object>> keys, RowReceiver receiver) {
        int[] positions = flow.table().indexesOf(columns);
        List<Integer> copied = IntStream.range(0, positions.length)
                .filter(i -> origins[positions[i]] >= 0)
                .boxed()
                .toList();
        if (keys.isEmpty()) {
            return;
        } else if (copied.isEmpty()) {
            read(SourceRows.ALL, receiver);
            return;
        }
        List<String> names = flow.sourceTable().columnNames();
        source.readKeys(
                copied.stream().map(i -> names.get(origins[positions[i]])).toList(),
                keys.stream()
                        .map(key -> copied.stream().map(key::get).toList())
                        .distinct()
                        .toList(),
                mapping(receiver));
    }

    @Override
    public void close() {
        source.close();
    }

    private RowReceiver mapping(RowReceiver receiver) {
        return mappers.isEmpty() ? receiver : new Mapping(receiver);
    }

    private final class Mapping implements RowReceiver {
        private final RowReceiver receiver;

        Mapping(RowReceiver receiver) {
            this.receiver = receiver;
        }

        @Override
        public void row(Row row) {
            List<Row> rows = List.of(row);
            try {
                for (int position = 0; position < mappers.size(); position++) {
                    rows = map(position, rows);
                }
            } catch (JobException e) {
                refuse(row, e.getMessage());
                return;
            }
            rows.forEach(receiver::row);
        }

        private List<Row> map(int position, List<Row> rows) {
            List<Row> results = new ArrayList<>(rows.size());
            for (Row row : rows) {
                try {
                    mappers.get(position).map(row, result -> results.add((Row) result));
                } catch (RowException e) {
                    throw disclosures.get(position).screen(row, e);
                }
            }
            return results;
        }

        @Override
        public void unreadable(Row partial, String reason) {
            refuse(partial, disclosures.get(0).screen(partial, reason));
        }

        private void refuse(Row partial, String reason) {
            @Nullable Object[] values = new Object[origins.length];
            for (int i = 0; i < values.length; i++) {
                values[i] = origins[i] < 0 ? null : partial.get(origins[i]);
            }
            receiver.unreadable(Row.insert(flow.table(), 0, values), reason);
        }
    }
}
