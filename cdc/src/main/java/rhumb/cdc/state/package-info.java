/** What a checkpoint holds, and its JSON. */
@NullMarked
package rhumb.cdc.state;

import org.jspecify.annotations.NullMarked;
