/** Holds an existing index against a table and the job file, and applies what was edited. */
@NullMarked
package rhumb.connector.elasticsearch.layout;

import org.jspecify.annotations.NullMarked;
