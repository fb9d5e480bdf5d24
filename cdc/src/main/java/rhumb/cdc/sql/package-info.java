/** A database's catalog and SQL, as far as documents need them. */
@NullMarked
package rhumb.cdc.sql;

import org.jspecify.annotations.NullMarked;
