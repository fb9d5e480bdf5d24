/** Keeps the shards that go to one keyed target from overwriting each other. */
@NullMarked
package rhumb.engine.merge;

import org.jspecify.annotations.NullMarked;
