/** The {@code dynamic_lookup} step: its checks, its operator and its state. */
@NullMarked
package rhumb.engine.lookup;

import org.jspecify.annotations.NullMarked;
