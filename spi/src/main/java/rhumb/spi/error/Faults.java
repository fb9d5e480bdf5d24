package rhumb.spi.error;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import rhumb.core.Internal;

/** Collects refusals, so that one does not hide the others. Two with the same message count once. */
@Internal
public final class Faults {
    private final Map<String, JobException> byMessage = new LinkedHashMap<>();

    public void add(JobException fault) {
        if (fault instanceof FaultsException several) {
            several.faults().forEach(this::add);
        } else {
            byMessage.putIfAbsent(fault.getMessage(), fault);
        }
    }

    /** Runs a check, keeps the {@link JobException} that it throws, and says whether it passed. */
    public boolean run(Runnable check) {
        return attempt(() -> {
                    check.run();
                    return true;
                })
                .isPresent();
    }

    /** The result, or nothing where it is refused. */
    public <T> Optional<T> attempt(Supplier<T> work) {
        try {
            return Optional.of(work.get());
        } catch (JobException e) {
            add(e);
            return Optional.empty();
        }
    }

    /** As {@link #attempt}, but gives what refused work passed to {@link #orThrow}. That is fit only for more checks. */
    public <T> Optional<T> salvage(Class<T> type, Supplier<T> work) {
        try {
            return Optional.of(work.get());
        } catch (JobException e) {
            add(e);
            return e instanceof FaultsException several
                    ? several.remainder().filter(type::isInstance).map(type::cast)
                    : Optional.empty();
        }
    }

    /** In the order in which they were found. */
    public List<JobException> list() {
        return List.copyOf(byMessage.values());
    }

    public boolean isEmpty() {
        return byMessage.isEmpty();
    }

    public void throwIfAny() {
        if (!isEmpty()) {
            throw new FaultsException(list(), null);
        }
    }

    /** The result if there is no fault. Otherwise it goes with the faults, as what could be made in spite of them. */
    public <T> T orThrow(T result) {
        if (!isEmpty()) {
            throw new FaultsException(list(), result);
        }
        return result;
    }
}
