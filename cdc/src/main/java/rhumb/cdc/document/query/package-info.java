/** Reads whole documents from one view of the database, with one query for each node. */
@NullMarked
package rhumb.cdc.document.query;

import org.jspecify.annotations.NullMarked;
