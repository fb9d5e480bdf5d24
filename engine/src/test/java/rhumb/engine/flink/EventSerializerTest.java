package rhumb.engine.flink;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.junit.jupiter.api.Test;
import rhumb.core.event.Event;
import rhumb.core.event.Row;
import rhumb.core.event.RowKind;
import rhumb.core.event.SchemaChange;
import rhumb.core.event.Truncation;
import rhumb.core.geometry.Geometry;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.Key;
import rhumb.core.table.TableId;
import rhumb.core.type.BasicType;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;

class EventSerializerTest {
    private static final Column ID = Column.of("id", BasicType.BYTES);
    private static final CatalogTable PLANNED = table(ID, Column.of("site", new GeometryType(GeometryKind.POINT)));
    private static final CatalogTable ALTERED =
            table(ID, Column.of("open", BasicType.TIME), Column.of("name", BasicType.STRING));
    private static final int[] KEY = {0};

    private static CatalogTable table(Column... columns) {
        return new CatalogTable(
                "MySQL", TableId.of("shop", "depots"), List.of(columns), List.of(Key.primary(List.of("id"))), null);
    }

    private static Object[] values(int id, Object... rest) {
        return Stream.concat(Stream.of(new byte[] {(byte) id}), Arrays.stream(rest))
                .toArray();
    }

    private static byte[] bytesOf(Event event) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(16);
        new EventSerializer(List.of(PLANNED)).serialize(event, out);
        return out.getCopyOfBuffer();
    }

    @Test
    void aRowOfAPlannedTableHasThesePinnedBytes() throws IOException {
        Row row = Row.insert(PLANNED, 3, values(7, new Geometry(Geometry.MAX_SRID, new byte[] {0x0A, 0x0B})));
        assertThat(HexFormat.of().formatHex(bytesOf(row)))
                .isEqualTo("01" + "00" + "03" + "00" + "0107" + "ffffffff0f" + "020a0b");
    }

    @Test
    void eachEventIsReadWhateverCameBeforeIt() throws IOException {

        for (Event event : List.of(
                Row.delete(PLANNED, 0, values(1, (Object) null)),
                new SchemaChange(PLANNED, ALTERED, 1, Map.of("site", "open")),
                Row.update(
                        ALTERED,
                        1,
                        values(1, Duration.ofHours(-838), "Ålesund 🌍"),
                        values(1, Duration.ofNanos(1000), null),
                        KEY),
                new Truncation(ALTERED))) {
            assertThat(new EventSerializer(List.of(PLANNED)).deserialize(new DataInputDeserializer(bytesOf(event))))
                    .isEqualTo(event);
        }
    }

    @Test
    void anUpdateIsMarkedOnlyWhenItsKeyChanges() throws IOException {
        for (int newId : new int[] {1, 2}) {
            Row update =
                    Row.update(PLANNED, 0, values(1, (Object) null), values(newId, new Geometry(0, new byte[1])), KEY);
            Row read =
                    (Row) new EventSerializer(List.of(PLANNED)).deserialize(new DataInputDeserializer(bytesOf(update)));
            assertThat(read.changesKey()).isEqualTo(newId == 2);
            assertThat(read.before().kind()).isEqualTo(RowKind.UPDATE_BEFORE);
        }
    }
}
