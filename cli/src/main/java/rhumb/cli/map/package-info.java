/** The map of the world that the preview and the console share. */
@NullMarked
package rhumb.cli.map;

import org.jspecify.annotations.NullMarked;
