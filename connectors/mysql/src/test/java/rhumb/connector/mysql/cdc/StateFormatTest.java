package rhumb.connector.mysql.cdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.junit.jupiter.api.Test;
import rhumb.cdc.state.CdcSplit;
import rhumb.cdc.state.Chunk;
import rhumb.cdc.state.ChunkAssignment;
import rhumb.cdc.state.ChunkAssignment.Stage;
import rhumb.cdc.state.EnumeratorState;
import rhumb.cdc.state.EnumeratorStateSerializer;
import rhumb.cdc.state.KeyRange;
import rhumb.cdc.state.LogState;
import rhumb.cdc.state.SnapshotProgress;
import rhumb.cdc.state.SnapshotTable;
import rhumb.cdc.state.SplitSerializer;
import rhumb.cdc.state.TableState;
import rhumb.cdc.state.Watermarks;
import rhumb.connector.mysql.cdc.binlog.BinlogOffset;
import rhumb.connector.mysql.cdc.binlog.BinlogPosition;
import rhumb.connector.mysql.cdc.binlog.GtidSet;
import rhumb.connector.mysql.ddl.MySqlSchemas;
import rhumb.connector.mysql.schema.MySqlTable;
import rhumb.core.table.TableId;
import rhumb.spi.error.JobException;

/** The samples are state that format 1 wrote. They never change. */
class StateFormatTest {
    private static final String SERVER = "3e11fa47-71ca-11e1-9e33-c80aa9429562";
    private static final TableId CITIES = TableId.of("world", "cities");
    private static final KeyRange FRONT = new KeyRange(List.of(), List.of("100"));
    private static final KeyRange REST = new KeyRange(List.of("100"), List.of());
    private static final Chunk READ = new Chunk(
            FRONT, true, new Watermarks(offset(900), offset(1400), Set.of(new Watermarks.Change(offset(900), 3))));

    private final SplitSerializer splits = new SplitSerializer(new MySqlStateCodec());

    @Test
    void opensTheBinlogsSplit() throws IOException {
        CdcSplit.LogSplit split = (CdcSplit.LogSplit) open(splits, "binlog-split-1.json");
        LogState state = split.state();
        assertThat(state.position())
                .isEqualTo(new BinlogPosition(SERVER, offset(157), 1_700_000_000, GtidSet.parse(SERVER + ":1-41")));
        assertThat(state.sent()).isEqualTo(Map.of(SERVER + ":42", Map.of(CITIES, 7L)));
        assertThat(state.captured().round()).isEqualTo(2);
        assertThat(state.captured().tables().values())
                .containsExactly(new TableState(
                        CITIES,
                        List.of("name"),
                        1,
                        true,
                        true,
                        new SnapshotProgress(List.of(READ, Chunk.unread(REST))),
                        new TableState.Reading("0123abcd", 4442),
                        null,
                        false,
                        false));
        assertThat(MySqlSchemas.in(state.captured())
                        .schemaOf(CITIES)
                        .orElseThrow()
                        .columnNames())
                .containsExactly("id", "name", "location");
    }

    @Test
    void opensTheBinlogsSplitFromBeforeItsStartIsKnown() throws IOException {
        assertThat(open(splits, "unstarted-split-1.json")).isEqualTo(new CdcSplit.LogSplit(null, null));
    }

    @Test
    void opensARangesSplit() throws IOException {
        CdcSplit.ChunkSplit range = (CdcSplit.ChunkSplit) open(splits, "range-split-1.json");
        SnapshotTable table =
                new SnapshotTable(range.table().schema(), 1, "0123abcd", true, false, SERVER, SERVER + ":1-41");
        assertThat(range)
                .isEqualTo(new CdcSplit.ChunkSplit(2, 5, table, new SnapshotProgress(List.of(READ)), REST, 100, false));
        assertThat(((MySqlTable) table.schema()).columns().get(2).srid()).isEqualTo(4326);
    }

    @Test
    void opensTheEnumeratorsState() throws IOException {
        List<ChunkAssignment> assignments = List.of(
                new ChunkAssignment(4, Stage.DONE, new SnapshotProgress(List.of(READ))),
                ChunkAssignment.of(5, Stage.UNCUT, REST));
        assertThat(open(new EnumeratorStateSerializer(new MySqlStateCodec()), "enumerator-1.json"))
                .isEqualTo(new EnumeratorState(true, false, 2, 100, Map.of(CITIES, assignments)));
    }

    @Test
    void refusesALaterFormat() {
        assertThatThrownBy(() -> splits.deserialize(3, new byte[0]))
                .isInstanceOf(JobException.class)
                .hasMessageContainingAll("format 3", "--from-scratch");
    }

    /** Also checks that what is read survives being written in the present format. */
    private static <T> T open(SimpleVersionedSerializer<T> serializer, String name) throws IOException {
        try (InputStream input = StateFormatTest.class.getResourceAsStream("state/" + name)) {
            byte[] sample = input.readAllBytes();
            T state = serializer.deserialize(1, sample);
            return serializer.deserialize(serializer.getVersion(), serializer.serialize(state));
        }
    }

    private static BinlogOffset offset(long position) {
        return new BinlogOffset("binlog.000007", position);
    }
}
