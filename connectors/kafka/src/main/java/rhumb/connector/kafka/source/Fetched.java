package rhumb.connector.kafka.source;

import org.apache.kafka.clients.consumer.ConsumerRecord;

/** What the fetcher hands the reader, in a partition's order. */
sealed interface Fetched {
    /** An aligned one is a truncation, to which the topic's other partitions have just been moved. */
    record Message(ConsumerRecord<byte[], byte[]> record, boolean aligned) implements Fetched {}

    /**
     * Follows each run of messages, and comes alone where transaction markers or aborted records were passed over.
     *
     * @param offset the next one to read
     * @param caughtUp true once: when the end that the partition had at the start is reached
     */
    record Position(long offset, boolean caughtUp) implements Fetched {}
}
