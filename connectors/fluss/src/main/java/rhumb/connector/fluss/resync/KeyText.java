package rhumb.connector.fluss.resync;

import java.util.Base64;
import java.util.List;
import org.apache.fluss.metadata.Schema;
import org.apache.fluss.row.InternalRow;
import org.apache.fluss.row.ProjectedRow;
import org.apache.fluss.row.decode.CompactedKeyDecoder;
import org.apache.fluss.row.decode.KeyDecoder;
import org.apache.fluss.row.encode.CompactedKeyEncoder;
import org.apache.fluss.row.encode.KeyEncoder;

/** A row's key as the job's state holds it: Fluss's compacted form of it, in Base64. For one thread. */
public final class KeyText {
    private final KeyEncoder encoder;
    private final KeyDecoder decoder;
    private final int[] places;

    public KeyText(Schema table) {
        List<String> key = table.getPrimaryKeyColumnNames();
        encoder = CompactedKeyEncoder.createKeyEncoder(table.getRowType(), key);
        decoder = CompactedKeyDecoder.createKeyDecoder(table.getRowType(), key);
        places = table.getRowType().getFieldNames().stream()
                .mapToInt(key::indexOf)
                .toArray();
    }

    public byte[] of(InternalRow row) {
        return Base64.getEncoder().encode(encoder.encodeKey(row));
    }

    /** A whole row, as a delete takes it, which is null outside its key. */
    InternalRow rowOf(byte[] key) {
        return ProjectedRow.from(places)
                .replaceRow(decoder.decodeKey(Base64.getDecoder().decode(key)));
    }
}
