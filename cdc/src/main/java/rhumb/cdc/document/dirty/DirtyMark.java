package rhumb.cdc.document.dirty;

import rhumb.cdc.document.tree.Tuple;

/** What the log has shown about one document. Marks may come twice, and ahead of the position that a checkpoint holds. */
public sealed interface DirtyMark {
    /** The document's place among the source's. */
    int document();

    /** A row with these values in the columns of one of the document's watches has changed. */
    record Changed(int document, int watch, Tuple values) implements DirtyMark {}

    /** DDL has changed one of its tables, and left the rows alone. */
    record Altered(int document) implements DirtyMark {}

    /**
     * Any of its rows may have changed.
     *
     * @param cause as a clause
     */
    record Stale(int document, String cause, RootLoss loss) implements DirtyMark {}

    /** What becomes of the documents of roots that a truncation has removed. */
    enum RootLoss {
        NONE,
        APPLY,
        IGNORE
    }
}
