/** MySQL's SQL for documents. */
@NullMarked
package rhumb.connector.mysql.document;

import org.jspecify.annotations.NullMarked;
