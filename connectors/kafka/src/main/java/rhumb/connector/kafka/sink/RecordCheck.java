package rhumb.connector.kafka.sink;

import java.util.Objects;
import java.util.Optional;
import rhumb.core.event.Row;
import rhumb.spi.error.JobException;
import rhumb.spi.sink.RowCheck;

/** Makes a row's record as the writer does, and sends none. */
record RecordCheck(TableRecords records) implements RowCheck {
    @Override
    public Optional<String> refusal(Row row) {
        try {
            records.recordOf(row);
            return Optional.empty();
        } catch (JobException e) {
            return Optional.of(
                    String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage()));
        }
    }
}
