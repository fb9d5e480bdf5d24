/** Keeps verifying a streaming job's targets beside it, within a budget. {@code docs/verify.md} gives the rules. */
@NullMarked
package rhumb.engine.audit;

import org.jspecify.annotations.NullMarked;
