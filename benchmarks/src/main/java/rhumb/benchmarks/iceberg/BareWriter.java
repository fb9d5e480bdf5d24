package rhumb.benchmarks.iceberg;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import rhumb.benchmarks.MadePlaces;
import rhumb.benchmarks.Meter;

/** The least that writes the rows with Iceberg's library: no key, no check, one file and one commit. */
public final class BareWriter {
    private static final Schema PLACES = new Schema(
            NestedField.required(1, "id", Types.LongType.get()),
            NestedField.optional(2, "name", Types.StringType.get()),
            NestedField.optional(3, "category", Types.StringType.get()),
            NestedField.optional(4, "rating", Types.DecimalType.of(3, 2)),
            NestedField.optional(5, "visits", Types.IntegerType.get()),
            NestedField.optional(6, "updated", Types.TimestampType.withoutZone()),
            NestedField.optional(7, "tags", Types.StringType.get()),
            NestedField.optional(8, "location", Types.GeometryType.crs84()));

    private BareWriter() {}

    /** Takes the warehouse and the number of rows. */
    public static void main(String[] arguments) throws IOException {
        Table table = new HadoopTables()
                .create(
                        PLACES,
                        PartitionSpec.unpartitioned(),
                        Map.of(TableProperties.FORMAT_VERSION, "3"),
                        new Lake(Path.of(arguments[0])).table().toString());
        long rows = Long.parseLong(arguments[1]);
        MadePlaces places = new MadePlaces();
        Meter meter = new Meter(rows);
        meter.startClock();
        DataWriter<Record> writer = Parquet.writeData(
                        table.io().newOutputFile(table.locationProvider().newDataLocation("places.parquet")))
                .forTable(table)
                .createWriterFunc(GenericParquetWriter::create)
                .build();
        try (writer) {
            Record row = GenericRecord.create(PLACES);
            for (long id = 0; id < rows; id++) {
                meter.count(0);
                MadePlaces.Place place = places.get(id);
                row.set(0, id);
                row.set(1, place.name());
                row.set(2, place.category());
                row.set(3, place.rating());
                row.set(4, place.visits());
                row.set(5, place.updated());
                row.set(6, place.tags());
                row.set(7, ByteBuffer.wrap(place.location().wkb()));
                writer.write(row);
            }
        }
        table.newAppend().appendFile(writer.toDataFile()).commit();
        meter.stopClock();
        meter.print();
        System.exit(0);
    }
}
