/** Files on this machine or in an object store, as {@link java.nio.file.Path}s. */
@NullMarked
package rhumb.spi.storage;

import org.jspecify.annotations.NullMarked;
