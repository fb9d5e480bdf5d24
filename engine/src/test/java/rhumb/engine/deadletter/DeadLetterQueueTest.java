package rhumb.engine.deadletter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.core.event.Row;
import rhumb.core.geometry.Geometry;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.Key;
import rhumb.core.table.TableId;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.core.type.DecimalType;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.spi.error.JobException;
import rhumb.spi.letters.LetterWriter;

class DeadLetterQueueTest {
    private static final CatalogTable PARKS = table(Column.of("id", BasicType.BIGINT));

    @TempDir
    Path folder;

    @Test
    void theSampleOfFormatOneOpensAndIsWrittenAlike() throws IOException {
        DeadLetterQueue queue = DeadLetterQueue.at(folder, "parks", 10);
        try (InputStream sample = getClass().getResourceAsStream("letters-v1.jsonl")) {
            Files.copy(sample, file(queue));
        }
        String sample = Files.readString(file(queue));

        assertThat(queue.count()).isEqualTo(2);
        assertThat(queue.letters()).filteredOn(DeadLetter::stale).hasSize(1);
        DeadLetter first = queue.letters().get(0);
        assertThat(first.position()).isEqualTo("binlog.000003:1234");
        assertThat(ExactJson.readKey(
                        first.key(), table(Column.of("name", BasicType.STRING), Column.of("id", BasicType.BIGINT))))
                .isEqualTo(Map.of("name", "Zürich \"Süd\"", "id", 9007199254740993L));
        queue.file().rewrite(Optional::of, List.of());
        assertThat(Files.readString(file(queue))).isEqualTo(sample);
    }

    @Test
    void aKeyOfAnyTypeReadsBackExactly() {
        Map<Object, DataType> values = new LinkedHashMap<>();
        values.put("a\n\"\\\u0000\u2028 \uD83D\uDE00", BasicType.STRING);
        values.put(true, BasicType.BOOLEAN);
        values.put((byte) -128, BasicType.TINYINT);
        values.put(Long.MIN_VALUE, BasicType.BIGINT);
        values.put(0.1f, BasicType.FLOAT);
        values.put(-0.0, BasicType.DOUBLE);
        values.put(Double.NaN, BasicType.DOUBLE);
        values.put(new BigDecimal("18446744073709551615.1000"), new DecimalType(30, 4));
        values.put(new byte[] {0, -1, 0}, BasicType.BYTES);
        values.put(LocalDate.of(1, 1, 1), BasicType.DATE);
        values.put(Duration.ofHours(-838).minusNanos(1000), BasicType.TIME);
        values.put(LocalDateTime.of(9999, 12, 31, 23, 59, 59, 999_999_000), BasicType.TIMESTAMP);
        values.put(Instant.ofEpochSecond(1, 1000), BasicType.TIMESTAMP_TZ);
        values.put(new Geometry(3857, new byte[] {1, 2, 3}), new GeometryType(GeometryKind.POINT));
        List<Column> columns = new ArrayList<>();
        values.values().forEach(type -> columns.add(Column.of("c" + columns.size(), type)));
        CatalogTable table = table(columns.toArray(Column[]::new));
        DeadLetterQueue queue = queue(10);

        keep(queue, Row.insert(table, 0, values.keySet().toArray()));

        Map<String, Object> read = ExactJson.readKey(queue.letters().get(0).key(), table);
        assertThat(table.columnNames().stream().map(read::get).toArray())
                .isEqualTo(values.keySet().toArray());
    }

    @Test
    void subtasksShareTheLimitAndARowThatComesAgainCountsOnce() throws IOException {
        DeadLetterQueue queue = queue(40);
        LongStream.range(0, 80).parallel().forEach(id -> keep(queue, park(id % 40)));
        keep(DeadLetterQueue.at(folder, "another job", 1), park(1));

        assertThatThrownBy(() -> keep(queue, park(0), park(40)))
                .hasMessageContainingAll("cannot write it", "dead_letter.max_rows is 40");
        assertThat(queue.count()).isEqualTo(40);
        assertThat(Files.readAllLines(file(queue))).hasSize(41);
    }

    @Test
    void aLastLineThatIsTornAnywhereDoesNoHarm() throws IOException {
        DeadLetterQueue queue = queue(2);
        keep(queue, park(1));
        int first = Math.toIntExact(Files.size(file(queue)));
        LetterWriter writer = queue.of("sink", Disclosure.ALL).open();
        writer.refuse(park(2), new JobException("in Zürich"));
        writer.flush();
        byte[] whole = Files.readAllBytes(file(queue));

        for (int length = first; length < whole.length; length++) {
            Files.write(file(queue), Arrays.copyOf(whole, length));
            assertThat(queue.count()).isEqualTo(length == whole.length - 1 ? 2 : 1);
        }
        Files.write(file(queue), Arrays.copyOf(whole, first + 50));
        keep(queue, park(3));
        assertThat(queue.letters()).extracting(DeadLetter::key).containsExactly("{\"id\":1}", "{\"id\":3}");
    }

    @Test
    void aFileThatAnEditorSavedIsReadAndAnyOtherIsRefusedByItsLine() throws IOException {
        DeadLetterQueue queue = queue(2);
        keep(queue, park(1));
        String line = Files.readString(file(queue)).strip();

        Files.writeString(file(queue), "\uFEFF" + line.replace("\":", "\": ") + "\r\n\r\n");
        keep(queue, park(1));
        assertThat(queue.count()).isEqualTo(1);

        Files.writeString(file(queue), line + "\nmy notes");
        assertThatThrownBy(queue::prepare).hasMessageContaining("letters.jsonl:2: this line is no dead letter");
        Files.writeString(file(queue), line.replace("\"format\":1", "\"format\":2"));
        assertThatThrownBy(queue::prepare).hasMessageContaining("takes a newer Rhumb");
    }

    @Test
    void aSubtaskThatDoesNotShareTheFolderSaysSo() {
        assertThatThrownBy(() -> DeadLetterQueue.at(folder, "parks", 1)
                        .of("sink", Disclosure.ALL)
                        .open())
                .hasMessageContaining("On a cluster");
    }

    private DeadLetterQueue queue(long limit) {
        DeadLetterQueue queue = DeadLetterQueue.at(folder, "parks", limit);
        queue.prepare();
        return queue;
    }

    private static void keep(DeadLetterQueue queue, Row... rows) {
        LetterWriter writer = queue.of("sink", Disclosure.ALL).open();
        Stream.of(rows).forEach(row -> writer.refuse(row, new JobException("cannot write it")));
        writer.flush();
    }

    private static Path file(DeadLetterQueue queue) {
        return Path.of(queue.path());
    }

    private static Row park(long id) {
        return Row.insert(PARKS, 0, new Object[] {id});
    }

    private static CatalogTable table(Column... key) {
        return new CatalogTable(
                "test",
                TableId.of("world", "parks"),
                List.of(key),
                List.of(Key.primary(Stream.of(key).map(Column::name).toList())),
                null);
    }
}
