/** What a source gives and is told besides its stream. */
@NullMarked
@PublicApi
package rhumb.spi.source;

import org.jspecify.annotations.NullMarked;
import rhumb.core.PublicApi;
