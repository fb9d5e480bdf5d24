/** An index as the engine sees it: its save modes, and its replacement by a rebuild. */
@NullMarked
package rhumb.connector.elasticsearch.lifecycle;

import org.jspecify.annotations.NullMarked;
