/** A target's rows, read back and repaired with no Flink job. */
@NullMarked
@PublicApi
package rhumb.spi.verify;

import org.jspecify.annotations.NullMarked;
import rhumb.core.PublicApi;
