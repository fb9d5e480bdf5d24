package rhumb.connector.basic.fake;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Row;
import rhumb.core.event.RowKind;
import rhumb.core.table.CatalogTable;
import rhumb.spi.error.JobException;
import rhumb.spi.option.Literals;
import rhumb.spi.option.Options;
import rhumb.spi.option.Setting;

/** One table of the source, and the options that say what its rows are. */
record FakeTable(CatalogTable table, Options options) implements Serializable {
    /** How many rows each subtask emits. */
    long rowCount() {
        return options.has(FakeOptions.ROWS) ? listedRows().size() : options.get(FakeOptions.ROW_COUNT);
    }

    /** Listed rows stay in one split, which keeps their order. */
    int splitCount() {
        return options.has(FakeOptions.ROWS) ? 1 : options.get(FakeOptions.SPLITS);
    }

    /** Gives the row of each number. A number and a seed always give the same row, so a restart repeats itself. */
    LongFunction<Row> rows(long seed) {
        if (options.has(FakeOptions.ROWS)) {
            List<Row> rows = listedRows();
            return number -> rows.get((int) (number % rows.size()));
        }
        List<RandomValues.Draw> draws =
                table.columns().stream().map(new RandomValues(options)::of).toList();
        return number -> {
            SplittableRandom random = new SplittableRandom(seed + number);
            @Nullable Object[] values = new Object[draws.size()];
            for (int index = 0; index < values.length; index++) {
                values[index] = draws.get(index).next(random);
            }
            return Row.insert(table, 0, values);
        };
    }

    String describeColumns() {
        return table.columns().stream()
                        .map(column -> column.name() + " " + column.type())
                        .toList()
                + ", key " + table.primaryKeyColumns();
    }

    /** Differs when the listed rows do, and shows none of their values. */
    String listedRowsChecksum() {
        String listed = options.find(FakeOptions.ROWS).orElse(List.of()).stream()
                .map(row -> row.get(FakeOptions.KIND) + " "
                        + row.get(FakeOptions.FIELDS).stream()
                                .map(Setting::plain)
                                .toList())
                .collect(Collectors.joining("\n"));
        return UUID.nameUUIDFromBytes(listed.getBytes(UTF_8)).toString();
    }

    List<Row> listedRows() {
        List<Row> rows = new ArrayList<>();
        Iterator<Options> listed =
                options.find(FakeOptions.ROWS).orElse(List.of()).iterator();
        while (listed.hasNext()) {
            Options row = listed.next();
            RowKind kind = row.get(FakeOptions.KIND);
            Options after = kind == RowKind.UPDATE_BEFORE && listed.hasNext() ? listed.next() : row;
            if (kind == RowKind.INSERT) {
                rows.add(Row.insert(table, 0, values(row)));
            } else if (kind == RowKind.DELETE) {
                rows.add(Row.delete(table, 0, values(row)));
            } else if (after.get(FakeOptions.KIND) == RowKind.UPDATE_AFTER) {
                // An UPDATE_AFTER by itself is an upsert, and so its own row before.
                rows.add(Row.update(table, 0, values(row), values(after), table.indexesOf(table.primaryKeyColumns())));
            } else {
                throw new JobException(
                        row.location(),
                        "this UPDATE_BEFORE row is not followed by its UPDATE_AFTER.\n  Add that row, or make this one a DELETE.");
            }
        }
        return rows;
    }

    private @Nullable Object[] values(Options row) {
        List<Setting> fields = row.get(FakeOptions.FIELDS);
        if (fields.size() != table.columns().size()) {
            throw row.refusal(
                    FakeOptions.FIELDS,
                    "this row has " + fields.size() + " values, and " + table.id() + " has the columns "
                            + table.columnNames() + ".");
        }
        @Nullable Object[] values = new Object[fields.size()];
        for (int index = 0; index < values.length; index++) {
            values[index] = Literals.read(fields.get(index), table.columns().get(index));
        }
        return values;
    }
}
