package rhumb.engine.deadletter;

import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import rhumb.spi.error.Figures;
import rhumb.spi.error.JobException;
import rhumb.spi.letters.DeadLetters;
import rhumb.spi.letters.LetterWriter;
import rhumb.spi.storage.Storage;

/**
 * The dead letters of one job.
 *
 * @param path the file, as an absolute path
 * @param limit the most letters that may be open at a time
 */
public record DeadLetterQueue(String job, String path, long limit) implements Serializable {
    private static final Pattern FILE_NAME = Pattern.compile("(?i).*\\.(json|jsonl|ndjson)");

    /** The path names a folder, unless it ends as a JSON file does. */
    public static DeadLetterQueue at(Path path, String job, long limit) {
        Path absolute = path.toAbsolutePath().normalize();
        boolean namesFile = FILE_NAME.matcher(absolute.toString()).matches() && !Files.isDirectory(absolute);
        return new DeadLetterQueue(job, (namesFile ? absolute : absolute.resolve("letters.jsonl")).toString(), limit);
    }

    /** For the step with that id. */
    public DeadLetters of(String step, Disclosure disclosure) {
        return new OfStep(this, step, disclosure);
    }

    /** Makes the file, or refuses the job. */
    public void prepare() {
        file().prepare();
    }

    /** How many letters are open. It takes no lock and writes nothing. */
    public long count() {
        return count(letter -> true);
    }

    /** What to tell the user at the end of a run that began at that time, if any letter is open. */
    public Optional<String> summary(Instant began) {
        long all = count();
        if (all == 0) {
            return Optional.empty();
        }
        long recent = count(letter -> !letter.time().isBefore(began));
        long stale = count(DeadLetter::stale);
        return Optional.of(Figures.rows(recent) + " set aside in this run"
                + (recent == all ? "" : ", " + Figures.number(all) + " in all")
                + ": see the dead letters in " + path + "."
                + (stale == 0
                        ? ""
                        : "\n  For " + Figures.rows(stale)
                                + " a change was refused, so the target keeps a stale version.")
                + "\n  Mend what their reasons name, then run rhumb replay.");
    }

    /** Puts the other queue's letters in the place of this job's for the chosen tables. */
    public void replaceWith(DeadLetterQueue other, Predicate<String> tables) {
        file().rewrite(
                        letter -> Optional.of(letter)
                                .filter(kept -> !kept.job().equals(job) || !tables.test(kept.table())),
                        other.letters());
    }

    public List<DeadLetter> letters() {
        List<DeadLetter> letters = new ArrayList<>();
        forEach(letters::add);
        return letters;
    }

    public DeadLetterFile file() {
        return new DeadLetterFile(Storage.path(path));
    }

    private long count(Predicate<DeadLetter> counted) {
        AtomicLong count = new AtomicLong();
        forEach(letter -> count.addAndGet(counted.test(letter) ? 1 : 0));
        return count.get();
    }

    public void forEach(Consumer<DeadLetter> action) {
        file().forEach(letter -> {
            if (letter.job().equals(job)) {
                action.accept(letter);
            }
        });
    }

    private record OfStep(DeadLetterQueue queue, String step, Disclosure disclosure) implements DeadLetters {
        @Override
        public LetterWriter open() {
            if (!queue.file().isPrepared()) {
                throw new JobException(
                        "cannot keep dead letters in " + queue.path()
                                + ": the folder that the command made for them is not there."
                                + "\n  On a cluster, give dead_letter a path that this machine and all of the cluster's share. Otherwise run the same command again.");
            }
            return new DeadLetterBuffer(queue, step, disclosure);
        }
    }
}
