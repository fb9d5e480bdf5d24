package rhumb.connector.iceberg.commit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import rhumb.connector.iceberg.Fixtures;

/** Iceberg's own writer, on a table with no partitions. */
final class OtherEngine {
    private OtherEngine() {}

    static void append(Table table, String suffix, List<Object> row) {
        table.newAppend().appendFile(file(table, suffix, List.of(row))).commit();
    }

    /** As Spark's {@code rewrite_data_files} commits. Every row gets another position. */
    static void compact(Table table) {
        RewriteFiles rewrite = table.newRewrite()
                .validateFromSnapshot(table.currentSnapshot().snapshotId())
                .dataSequenceNumber(table.currentSnapshot().sequenceNumber());
        table.newScan().planFiles().forEach(task -> rewrite.deleteFile(task.file()));
        List<List<Object>> rows = Fixtures.libraryRows(table);
        Collections.reverse(rows);
        rewrite.addFile(file(table, ".parquet", rows)).commit();
    }

    static DataFile file(Table table, String suffix, List<List<Object>> rows) {
        try {
            DataWriter<Record> writer = Parquet.writeData(table.io()
                            .newOutputFile(table.locationProvider().newDataLocation(UUID.randomUUID() + suffix)))
                    .schema(table.schema())
                    .withSpec(PartitionSpec.unpartitioned())
                    .createWriterFunc(GenericParquetWriter::create)
                    .build();
            try (writer) {
                for (List<Object> row : rows) {
                    Record values = GenericRecord.create(table.schema());
                    IntStream.range(0, row.size()).forEach(i -> values.set(i, row.get(i)));
                    writer.write(values);
                }
            }
            return writer.toDataFile();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
