package rhumb.connector.iceberg.position;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.DVFileWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.util.Tasks;
import org.apache.iceberg.util.ThreadPools;
import rhumb.connector.iceberg.write.Author;

/**
 * Writes all the deleted positions of data files: for each a deletion vector, or in format 2 a delete file.
 *
 * @param created hears the location of each file
 */
record DeleteWriter(Table table, String tag, Consumer<String> created) {
    List<DeleteFile> write(Map<DataFile, PositionDeleteIndex> deleted) throws IOException {
        boolean vectors = TableUtil.formatVersion(table) >= 3;
        List<DeleteFile> files = Collections.synchronizedList(new ArrayList<>());
        Tasks.foreach(deleted.keySet())
                .executeWith(ThreadPools.getDeleteWorkerPool())
                .run(
                        data -> {
                            PositionDeleteIndex positions = requireNonNull(deleted.get(data));
                            files.add(vectors ? writeVector(data, positions) : writePositions(data, positions));
                        },
                        IOException.class);
        return files;
    }

    /** In a file of its own: the library's incremental expiry deletes a Puffin file once any vector in it is replaced. */
    @SuppressWarnings("deprecation") // The other constructor chooses the file's name.
    private DeleteFile writeVector(DataFile data, PositionDeleteIndex positions) throws IOException {
        DVFileWriter writer = new BaseDVFileWriter(() -> newFile("-deletes.puffin"), location -> null);
        try (writer) {
            writer.delete(data.location(), positions, specOf(data), data.partition());
        }
        return writer.result().deleteFiles().get(0);
    }

    private DeleteFile writePositions(DataFile data, PositionDeleteIndex positions) throws IOException {
        PositionDeleteWriter<Void> writer = Parquet.writeDeletes(newFile("-deletes.parquet"))
                .setAll(table.properties())
                .metricsConfig(MetricsConfig.forPositionDelete())
                .withSpec(specOf(data))
                .withPartition(data.partition())
                .buildPositionWriter();
        try (writer) {
            PositionDelete<Void> delete = PositionDelete.create();
            positions.forEach(position -> writer.write(delete.set(data.location(), position)));
        }
        return writer.toDeleteFile();
    }

    private PartitionSpec specOf(DataFile data) {
        return requireNonNull(table.specs().get(data.specId()));
    }

    private OutputFile newFile(String suffix) {
        String location = LocationProviders.locationsFor(table.location(), table.properties())
                .newDataLocation(Author.newFileName(table, tag, suffix));
        created.accept(location);
        return table.io().newOutputFile(location);
    }
}
