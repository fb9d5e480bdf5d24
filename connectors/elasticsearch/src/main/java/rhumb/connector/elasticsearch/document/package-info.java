/** Reads an index's documents back, with the versions that tell who wrote them. */
@NullMarked
package rhumb.connector.elasticsearch.document;

import org.jspecify.annotations.NullMarked;
