/** The end of a rebuild, which any later run finishes if it was interrupted. */
@NullMarked
package rhumb.engine.handover;

import org.jspecify.annotations.NullMarked;
