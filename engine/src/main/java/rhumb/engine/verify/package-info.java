/** Compares a plan's sources with its targets, and repairs the rows that differ. {@code docs/verify.md} gives the method. */
@NullMarked
package rhumb.engine.verify;

import org.jspecify.annotations.NullMarked;
