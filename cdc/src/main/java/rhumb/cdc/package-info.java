/** A source of changes for any SQL database: a snapshot in parallel chunks, and then the log. A connector gives it a {@link Database}. */
@NullMarked
package rhumb.cdc;

import org.jspecify.annotations.NullMarked;
