/** A cluster's indexes: looking at them, making and changing them, and telling one from another of its name. */
@NullMarked
package rhumb.connector.elasticsearch.catalog;

import org.jspecify.annotations.NullMarked;
