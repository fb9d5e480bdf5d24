package rhumb.connector.elasticsearch.write;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.api.connector.sink2.InitContext;
import rhumb.spi.StepFolder;

/**
 * One writer's ids for rows with no key: {@code <series>-<checkpoint>-<count>}. Each subtask has a series of its own, and
 * the checkpoint is the last before the row. So after a restart the ids tell which rows the source will send again.
 */
public final class GeneratedIds implements Supplier<String> {
    private static final Pattern ID = Pattern.compile("([0-9a-f]{32})-(\\d{1,18})-[0-9a-z]+$");

    /** No document of the series came after the checkpoint {@code end}. */
    public record Series(String name, long end) {}

    private final StepFolder folder;
    private final int subtask;
    private final long restored;
    private final Map<Integer, Series> unsettled = new HashMap<>();
    private final String series;
    private long checkpoint;
    private long end;
    private long count;

    GeneratedIds(StepFolder folder, InitContext context) {
        this.folder = folder;
        subtask = context.getTaskInfo().getIndexOfThisSubtask();
        restored = context.getRestoredCheckpointId().orElse(0);
        checkpoint = restored;
        end = restored;
        series = read(folder, subtask)
                .map(Series::name)
                .orElseGet(() -> UUID.randomUUID().toString().replace("-", ""));
        // A run with a higher parallelism leaves series that have no writer now.
        int step = context.getTaskInfo().getNumberOfParallelSubtasks();
        for (int each = subtask; read(folder, each).isPresent(); each += step) {
            Series earlier = read(folder, each).orElseThrow();
            if (earlier.end() > restored) {
                unsettled.put(each, earlier);
            }
        }
        write(subtask, new Series(series, Long.MAX_VALUE));
    }

    /** Tells the ids that earlier writers made after the restored checkpoint. Nothing where there are none. */
    Optional<Predicate<String>> repeated() {
        return unsettled.isEmpty() ? Optional.empty() : Optional.of(this::isRepeated);
    }

    /** Those documents are gone. */
    void settled() {
        unsettled.remove(subtask);
        unsettled.forEach((each, earlier) -> write(each, new Series(earlier.name(), restored)));
        unsettled.clear();
    }

    @Override
    public String get() {
        end = checkpoint + 1;
        return series + "-" + checkpoint + "-" + Long.toString(count++, Character.MAX_RADIX);
    }

    void passed(long checkpointId) {
        checkpoint = checkpointId;
    }

    /** Spares the next writer its search, if it resumes from after the last row. */
    void finish() {
        if (unsettled.isEmpty()) {
            write(subtask, new Series(series, end));
        }
    }

    private boolean isRepeated(String id) {
        Matcher parts = ID.matcher(id);
        return parts.find()
                && Long.parseLong(parts.group(2)) >= restored
                && unsettled.values().stream().anyMatch(each -> each.name().equals(parts.group(1)));
    }

    public static Optional<Series> read(StepFolder folder, int of) {
        return folder.read(noteOf(of))
                .map(note -> note.split(" ", -1))
                .map(words -> new Series(words[0], Long.parseLong(words[1])));
    }

    private void write(int of, Series noted) {
        folder.write(noteOf(of), noted.name() + " " + noted.end());
    }

    private static String noteOf(int subtask) {
        return "generated ids of subtask " + subtask;
    }
}
