package rhumb.connector.iceberg.catalog;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import java.io.IOException;
import java.util.List;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import rhumb.spi.error.JobException;

/** Checkpointed state that is a record's JSON. Each version has only added fields to those before it. */
public record JsonState<T>(ObjectReader reader, ObjectWriter writer, int newest)
        implements SimpleVersionedSerializer<T> {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    public static <T> JsonState<T> of(Class<T> type, int newest) {
        return new JsonState<>(MAPPER.readerFor(type), MAPPER.writer(), newest);
    }

    /** An object with the list as its one field. */
    public static <T> JsonState<List<T>> ofList(String field, Class<T> type, int newest) {
        return new JsonState<>(
                MAPPER.readerForListOf(type).withRootName(field),
                MAPPER.writer().withRootName(field),
                newest);
    }

    @Override
    public int getVersion() {
        return newest;
    }

    @Override
    public byte[] serialize(T state) throws IOException {
        return writer.writeValueAsBytes(state);
    }

    @Override
    public T deserialize(int version, byte[] bytes) {
        String remedy = "\n  Run the Rhumb that saved it, or start again with --from-scratch.";
        if (version < 1 || version > newest) {
            throw new JobException("cannot resume: the state of an Iceberg step has version " + version
                    + ", and this Rhumb reads up to version " + newest + "." + remedy);
        }
        try {
            return reader.readValue(bytes);
        } catch (IOException e) {
            throw new JobException("cannot resume: the state of an Iceberg step is damaged." + remedy, e);
        }
    }
}
