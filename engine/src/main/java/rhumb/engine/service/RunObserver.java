package rhumb.engine.service;

import java.util.function.BooleanSupplier;
import rhumb.engine.run.Progress;

/** Whoever watches a run, and may stop it. */
public interface RunObserver {
    /** Called when the checks have passed. It gives what says whether to take a last checkpoint and stop. */
    BooleanSupplier starting();

    /** Called many times a second. */
    default void progress(Progress progress) {}

    /** Takes a line now and then while a rebuild compares its rows, on another thread. */
    default void comparing(String line) {}
}
