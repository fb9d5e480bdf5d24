package rhumb.engine.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Row;
import rhumb.core.table.TableId;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.error.JobException;
import rhumb.spi.source.RowReceiver;
import rhumb.spi.verify.TargetRows;

/**
 * One source row in its target's terms.
 *
 * @param key null where the row makes none
 * @param content null where the row is refused
 * @param refusal why the job cannot write the row
 */
@SuppressWarnings("ArrayRecordComponent") // The bytes are never compared through the record.
record ExpectedRow(
        TableId table,
        @Nullable String key,
        byte @Nullable [] content,
        @Nullable String refusal) {

    long hash() {
        return Fingerprint.hash(
                content != null ? content : String.valueOf(refusal).getBytes(UTF_8));
    }

    int bytes() {
        return content == null ? 0 : content.length;
    }

    /** Turns a route's rows into these. A row that the sink would refuse, and one that cannot be read, come too. */
    record Receiver(TargetRows target, Predicate<String> wanted, Consumer<ExpectedRow> output) implements RowReceiver {
        @Override
        public void row(Row row) {
            String key = null;
            ExpectedRow expected;
            try {
                key = target.keyOf(row);
                if (!wanted.test(key)) {
                    return;
                }
                expected = new ExpectedRow(row.table().id(), key, target.contentOf(row), null);
            } catch (RefusedValueException e) {
                expected = new ExpectedRow(
                        row.table().id(), key, null, "cannot write " + row.describe() + "\n  " + e.getMessage() + ".");
            } catch (JobException e) {
                expected = new ExpectedRow(row.table().id(), key, null, e.getMessage());
            }
            output.accept(expected);
        }

        @Override
        public void unreadable(Row partial, String reason) {
            String key;
            try {
                key = target.keyOf(partial);
            } catch (RefusedValueException | JobException keyIsUnknown) {
                key = null;
            }
            if (key == null || wanted.test(key)) {
                output.accept(new ExpectedRow(partial.table().id(), key, null, reason));
            }
        }
    }
}
