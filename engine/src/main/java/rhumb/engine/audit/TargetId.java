package rhumb.engine.audit;

import rhumb.engine.verify.TargetCheck;

/** Tells a target from all others of its job, in every run. */
record TargetId(String sink, String target) {
    static TargetId of(TargetCheck check) {
        return new TargetId(check.sink().step().id(), check.target().describe());
    }
}
