/** What a document is made of, as its job file says and its foreign keys complete. */
@NullMarked
package rhumb.cdc.document.tree;

import org.jspecify.annotations.NullMarked;
