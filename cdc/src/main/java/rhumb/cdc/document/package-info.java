/** Plans the documents of a source. */
@NullMarked
package rhumb.cdc.document;

import org.jspecify.annotations.NullMarked;
