package rhumb.connector.iceberg.read;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types.NestedField;
import rhumb.spi.error.JobException;

/** The columns that a key names by their ids. They may have been dropped since. */
public final class KeyFields {
    private KeyFields() {}

    public static Schema of(Table table, List<Integer> ids) {
        return new Schema(
                ids.stream().sorted().map(id -> find(table, table.schema(), id)).toList());
    }

    static NestedField find(Table table, Schema preferred, int id) {
        return Stream.concat(
                        Stream.of(preferred),
                        table.schemas().values().stream()
                                .sorted(Comparator.comparingInt(Schema::schemaId)
                                        .reversed()))
                .map(each -> each.asStruct().field(id))
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow(
                        () -> new JobException(
                                "cannot read " + table.name()
                                        + ": it has equality deletes on a nested field.\n  Compact it with another engine, which applies them."));
    }
}
