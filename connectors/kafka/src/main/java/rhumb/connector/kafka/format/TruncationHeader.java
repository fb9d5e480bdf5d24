package rhumb.connector.kafka.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeader;

/**
 * What puts a truncation, which is one record in one partition, in order with the records of all partitions.
 * The header's value is this record in JSON.
 *
 * @param topicId Kafka's, since the offsets mean nothing in a copy of the topic
 * @param offsets by partition, the first that came after the truncation
 * @param shared whether the topic has other tables' records too
 */
public record TruncationHeader(String topicId, List<Long> offsets, boolean shared) {
    private static final String NAME = "rhumb.truncation.v1";
    private static final ObjectMapper JSON =
            new ObjectMapper().enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);

    /** Nothing where the record has none that can be read. */
    public static Optional<TruncationHeader> in(Headers headers) {
        Header header = headers.lastHeader(NAME);
        try {
            return header == null || header.value() == null
                    ? Optional.empty()
                    : Optional.ofNullable(JSON.readValue(header.value(), TruncationHeader.class));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    public TruncationHeader {
        offsets = List.copyOf(offsets);
    }

    public Header toHeader() {
        return new RecordHeader(NAME, JSON.valueToTree(this).toString().getBytes(UTF_8));
    }

    /** A partition that was added later has only records that came after. */
    public long offsetIn(int partition) {
        return partition < offsets.size() ? offsets.get(partition) : 0;
    }
}
