package rhumb.engine.plan;

import rhumb.core.event.Row;
import rhumb.engine.deadletter.Disclosure;
import rhumb.spi.error.JobException;
import rhumb.spi.letters.DeadLetters;
import rhumb.spi.letters.LetterWriter;

/** Where the rows go that a source or a transform fails on. Letters and failures show only what a sink may see. */
public final class StepDeadLetters {
    private StepDeadLetters() {}

    /**
     * A refused row fails the job where that keeps no letters. It also does where a lookup's dimension would lack the
     * row: facts would pass without it, and nothing could mend them.
     */
    public static DeadLetters of(Plan plan, Producer step) {
        Disclosure disclosure = Disclosures.at(plan, step);
        return plan.letters()
                .filter(queue -> !plan.feedsDimension(step))
                .map(queue -> queue.of(step.step().id(), disclosure))
                .orElseGet(() -> new Failing(disclosure));
    }

    private record Failing(Disclosure disclosure) implements DeadLetters, LetterWriter {
        @Override
        public LetterWriter open() {
            return this;
        }

        @Override
        public boolean keeps() {
            return false;
        }

        @Override
        public void refuse(Row row, JobException fault) {
            throw disclosure.screen(row, fault);
        }
    }
}
