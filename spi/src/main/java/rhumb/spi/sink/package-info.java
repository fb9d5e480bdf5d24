/** What a sink gives besides its writer: a check of rows, single appends, replacements. */
@NullMarked
@PublicApi
package rhumb.spi.sink;

import org.jspecify.annotations.NullMarked;
import rhumb.core.PublicApi;
