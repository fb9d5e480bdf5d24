/** The short way to a keyed sink that {@code verify} can check and repair. */
@NullMarked
@PublicApi
package rhumb.spi.keyed;

import org.jspecify.annotations.NullMarked;
import rhumb.core.PublicApi;
