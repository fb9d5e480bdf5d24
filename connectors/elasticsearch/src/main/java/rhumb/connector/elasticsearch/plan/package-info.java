/** What the job file says of each table, with no server asked: its index, its ids and its fields. */
@NullMarked
package rhumb.connector.elasticsearch.plan;

import org.jspecify.annotations.NullMarked;
