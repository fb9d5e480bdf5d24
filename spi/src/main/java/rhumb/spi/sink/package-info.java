/** The parts of a sink: its writer's rules, a check of rows, single appends, replacements. */
@NullMarked
@PublicApi
package rhumb.spi.sink;

import org.jspecify.annotations.NullMarked;
import rhumb.core.PublicApi;
