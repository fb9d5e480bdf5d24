package rhumb.engine.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import rhumb.core.table.Column;
import rhumb.core.type.ArrayType;
import rhumb.core.type.DataType;
import rhumb.core.type.MapType;
import rhumb.core.type.RowType;
import rhumb.core.type.SqlType;
import rhumb.spi.Changes;
import rhumb.spi.InputTable;
import rhumb.spi.TableSinkFactory;
import rhumb.spi.error.JobException;

/** Holds a table against the types and events that a sink declares it takes. */
final class Capabilities {
    private Capabilities() {}

    static void require(TableSinkFactory sink, InputTable input) {
        List<String> faults = new ArrayList<>();
        for (Column column : input.table().columns()) {
            if (!parts(column.type()).allMatch(sink::accepts)) {
                faults.add("column \"" + column.name() + "\" is " + column.sqlSpelling()
                        + ", a type that it does not take. Leave the column out, or convert it.");
            }
        }
        Changes accepted = sink.acceptedChanges();
        List<String> events = Stream.concat(
                        beyond(input.changes().rowKinds(), accepted.rowKinds()),
                        beyond(input.changes().controls(), accepted.controls()))
                .toList();
        if (!events.isEmpty()) {
            faults.add("its stream may carry " + String.join(", ", events)
                    + ", which the sink does not take. Use a source that emits none, or another sink.");
        }
        if (!faults.isEmpty()) {
            throw new JobException(
                    "cannot write " + input.table().id() + " to " + sink.name() + "\n  " + String.join("\n  ", faults));
        }
    }

    private static <E extends Enum<E>> Stream<String> beyond(Set<E> given, Set<E> accepted) {
        return given.stream()
                .filter(event -> !accepted.contains(event))
                .sorted()
                .map(Enum::name);
    }

    private static Stream<SqlType> parts(DataType type) {
        Stream<DataType> inner = Stream.empty();
        if (type instanceof ArrayType array) {
            inner = Stream.of(array.element());
        } else if (type instanceof MapType map) {
            inner = Stream.of(map.key(), map.value());
        } else if (type instanceof RowType row) {
            inner = row.fields().stream().map(RowType.Field::type);
        }
        return Stream.concat(Stream.of(type.sqlType()), inner.flatMap(Capabilities::parts));
    }
}
