package rhumb.connector.file.source;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import rhumb.connector.file.rows.FileVersion;
import rhumb.core.event.ValueCodec;

/** A file as it was when the job first started, and how many of its rows have been emitted. */
record FileSplit(String path, long size, long modifiedMillis, long rowsDone) implements SourceSplit, Serializable {
    private static final int VERSION = 1;

    static FileSplit whole(Path file) {
        FileVersion now = FileVersion.of(file);
        return new FileSplit(file.toAbsolutePath().toString(), now.size(), now.modifiedMillis(), 0);
    }

    FileSplit after(long rows) {
        return new FileSplit(path, size, modifiedMillis, rows);
    }

    @Override
    public String splitId() {
        return path;
    }

    static final class ListSerializer implements SimpleVersionedSerializer<List<FileSplit>> {
        @Override
        public int getVersion() {
            return VERSION;
        }

        @Override
        public byte[] serialize(List<FileSplit> splits) throws IOException {
            DataOutputSerializer out = new DataOutputSerializer(256);
            for (FileSplit split : splits) {
                ValueCodec.writeText(split.path, out);
                out.writeLong(split.size);
                out.writeLong(split.modifiedMillis);
                out.writeLong(split.rowsDone);
            }
            return out.getCopyOfBuffer();
        }

        @Override
        public List<FileSplit> deserialize(int version, byte[] bytes) throws IOException {
            if (version != VERSION) {
                throw new IOException("LocalFile state of format " + version + " is from a newer Rhumb");
            }
            List<FileSplit> splits = new ArrayList<>();
            for (DataInputDeserializer in = new DataInputDeserializer(bytes); in.available() > 0; ) {
                splits.add(new FileSplit(ValueCodec.readText(in), in.readLong(), in.readLong(), in.readLong()));
            }
            return splits;
        }
    }

    static final class Serializer implements SimpleVersionedSerializer<FileSplit> {
        private final ListSerializer lists = new ListSerializer();

        @Override
        public int getVersion() {
            return lists.getVersion();
        }

        @Override
        public byte[] serialize(FileSplit split) throws IOException {
            return lists.serialize(List.of(split));
        }

        @Override
        public FileSplit deserialize(int version, byte[] bytes) throws IOException {
            return lists.deserialize(version, bytes).get(0);
        }
    }
}
