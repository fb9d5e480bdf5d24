package rhumb.benchmarks.iceberg;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.LocalDateTime;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.ByteBuffers;
import rhumb.benchmarks.MadePlaces;
import rhumb.benchmarks.Meter;
import rhumb.core.geometry.Geometry;

/** A local warehouse with the table {@code bench.places}, as Iceberg's own reader sees it. */
record Lake(Path folder) {
    Path table() {
        return folder.resolve("bench/places");
    }

    /** The step that reads or writes it. */
    String block() {
        return "Iceberg { iceberg.catalog.config.warehouse = \"%s\", namespace = bench, table = places }"
                .formatted(folder);
    }

    Table load() {
        return new HadoopTables().load(table().toString());
    }

    /** Opens the table and reads every value. */
    void check(long rows, long checksum) throws IOException {
        Meter meter = new Meter(rows);
        try (CloseableIterable<Record> records =
                IcebergGenerics.read(load()).reuseContainers().build()) {
            for (Record row : records) {
                MadePlaces.Place place = new MadePlaces.Place(
                        row.get(1, String.class),
                        row.get(2, String.class),
                        row.get(3, BigDecimal.class),
                        row.get(4, Integer.class),
                        row.get(5, LocalDateTime.class),
                        row.get(6, String.class),
                        new Geometry(MadePlaces.SRID, ByteBuffers.toByteArray(row.get(7, ByteBuffer.class))));
                meter.countUntimed(1, MadePlaces.checksum(row.get(0, Long.class), place));
            }
        }
        meter.measurement().checked(rows, checksum);
    }
}
