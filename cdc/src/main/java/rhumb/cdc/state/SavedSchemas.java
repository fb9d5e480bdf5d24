package rhumb.cdc.state;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Every table's schema, written once and then copied into each checkpoint until DDL changes it. */
public final class SavedSchemas {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Schemas schemas;
    private volatile byte @Nullable [] packed;

    public SavedSchemas(Schemas schemas) {
        this.schemas = schemas;
    }

    static SavedSchemas unpack(byte[] packed, StateCodec codec) throws IOException {
        try (InputStream input = new GZIPInputStream(new ByteArrayInputStream(packed))) {
            SavedSchemas saved = new SavedSchemas(codec.schemas(JSON.readTree(input)));
            saved.packed = packed;
            return saved;
        }
    }

    public Schemas get() {
        return schemas;
    }

    byte[] pack() throws IOException {
        byte[] bytes = packed;
        if (bytes == null) {
            ByteArrayOutputStream buffer = new ByteArrayOutputStream();
            JSON.writeValue(new GZIPOutputStream(buffer), schemas.toTree());
            bytes = buffer.toByteArray();
            packed = bytes;
        }
        return bytes;
    }
}
