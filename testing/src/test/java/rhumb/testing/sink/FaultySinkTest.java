package rhumb.testing.sink;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.opentest4j.TestAbortedException;
import rhumb.core.event.Row;
import rhumb.core.event.RowKind;
import rhumb.core.table.Column;
import rhumb.core.type.BasicType;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.SqlType;
import rhumb.spi.Changes;
import rhumb.spi.SinkTableFactoryContext;
import rhumb.spi.TableSink;
import rhumb.spi.TableSinkFactory;
import rhumb.spi.keyed.KeyedSink;
import rhumb.spi.keyed.KeyedStore;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;

/** The kit can fail: a sink in memory passes it, and with any one fault does not. */
class FaultySinkTest {
    enum Fault {
        NONE(""),
        FLUSH_LEAVES_THE_LAST_WRITE("aCheckpointMeans"),
        BATCH_SENDS_DELETES_FIRST("changesToAKeyKeepTheirOrder"),
        DELETES_ARE_LOST("aChangeOfKeyLeavesNothing"),
        WRITES_OF_A_CLOSED_STORE_COME_LATE("whatIsSentAgainAfterACrash"),
        REFUSED_ROWS_VANISH("aRefusedRowBecomesADeadLetter"),
        CLEAR_DOES_NOTHING("aTruncationRemoves"),
        SCAN_MISSES_A_ROW("rowsReadBack"),
        DROP_ONLY_EMPTIES("aTargetDoesWhat");

        private final String caughtBy;

        Fault(String caughtBy) {
            this.caughtBy = caughtBy;
        }
    }

    private static final Option<String> NAME = Option.of("name", OptionType.TEXT, "The table.");
    private static final Map<String, Map<Object, Row>> TABLES = new ConcurrentHashMap<>();
    private static final Map<String, Row> LATE = new ConcurrentHashMap<>();

    @ParameterizedTest
    @EnumSource
    void eachFaultIsCaughtByTheCaseThatIsAboutIt(Fault fault, @TempDir Path folder) throws IllegalAccessException {
        List<String> failed = new ArrayList<>();
        for (Method method : SinkContract.class.getMethods()) {
            if (method.isAnnotationPresent(Test.class)) {
                SinkContract contract = contractFor(fault);
                contract.useFolder(folder);
                try {
                    method.invoke(contract);
                } catch (InvocationTargetException e) {
                    if (!(e.getCause() instanceof TestAbortedException)) {
                        assertThat(e.getCause()).isInstanceOf(AssertionError.class);
                        failed.add(method.getName());
                    }
                }
            }
        }

        if (fault == Fault.NONE) {
            assertThat(failed).isEmpty();
        } else {
            assertThat(failed).anyMatch(name -> name.startsWith(fault.caughtBy));
        }
    }

    private static SinkContract contractFor(Fault fault) {
        return new SinkContract() {
            @Override
            protected TableSinkFactory factory() {
                return new Factory(fault);
            }

            @Override
            protected Map<String, ?> options(String name) {
                return Map.of("name", name);
            }

            @Override
            protected List<Map<String, Object>> read(String name) {
                return TABLES.get(name).values().stream()
                        .map(row -> {
                            Map<String, Object> values = new HashMap<>(Map.of("id", row.get(0)));
                            values.put("name", row.get(1));
                            return values;
                        })
                        .toList();
            }

            @Override
            protected Optional<Refusal> refusal() {
                return Optional.of(new Refusal(Column.of("fits", BasicType.BOOLEAN), true, false));
            }
        };
    }

    private record Factory(Fault fault) implements TableSinkFactory {
        @Override
        public String name() {
            return "Memory";
        }

        @Override
        public String summary() {
            return "Keeps rows in a map.";
        }

        @Override
        public OptionSet options() {
            return OptionSet.of(NAME);
        }

        @Override
        public Changes acceptedChanges() {
            return KeyedSink.CHANGES;
        }

        @Override
        public boolean accepts(SqlType type) {
            return true;
        }

        @Override
        public TableSink createSink(SinkTableFactoryContext context) {
            Fault planted = fault;
            return new KeyedSink(context, (options, table) -> new Store(options.get(NAME), planted, new ArrayList<>()));
        }
    }

    private record Store(String describe, Fault fault, List<Row> batch) implements KeyedStore {
        @Override
        public boolean exists() {
            return TABLES.containsKey(describe);
        }

        @Override
        public void create() {
            TABLES.put(describe, new HashMap<>());
        }

        @Override
        public void drop() {
            TABLES.compute(describe, (name, rows) -> fault == Fault.DROP_ONLY_EMPTIES ? new HashMap<>() : null);
        }

        @Override
        public void clear() {
            if (fault != Fault.CLEAR_DOES_NOTHING) {
                create();
            }
        }

        @Override
        public void check(Row row) {
            if (row.get(2).equals(false) && fault != Fault.REFUSED_ROWS_VANISH) {
                throw new RefusedValueException("it does not fit");
            }
        }

        @Override
        public void put(Row row) {
            if (row.get(2).equals(true)) {
                batch.add(row);
            }
        }

        @Override
        public void delete(Row row) {
            if (fault != Fault.DELETES_ARE_LOST) {
                batch.add(row);
            }
        }

        @Override
        public void flush() {
            if (fault == Fault.BATCH_SENDS_DELETES_FIRST) {
                batch.sort(Comparator.comparing(row -> row.kind() != RowKind.DELETE));
            }
            Optional.ofNullable(LATE.remove(describe)).ifPresent(batch::add);
            while (batch.size() > (fault == Fault.FLUSH_LEAVES_THE_LAST_WRITE ? 1 : 0)) {
                Row row = batch.remove(0);
                TABLES.get(describe).compute(row.get(0), (key, old) -> row.kind() == RowKind.DELETE ? null : row);
            }
        }

        @Override
        public void scan(Consumer<Row> rows) {
            TABLES.get(describe).values().stream()
                    .skip(fault == Fault.SCAN_MISSES_A_ROW ? 1 : 0)
                    .forEach(rows);
        }

        @Override
        public void close() {
            if (fault == Fault.WRITES_OF_A_CLOSED_STORE_COME_LATE && !batch.isEmpty()) {
                LATE.put(describe, batch.get(0));
            }
        }
    }
}
