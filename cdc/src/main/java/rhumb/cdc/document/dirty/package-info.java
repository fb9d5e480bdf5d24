/** Works off the documents that changes have made dirty, on all subtasks. */
@NullMarked
package rhumb.cdc.document.dirty;

import org.jspecify.annotations.NullMarked;
