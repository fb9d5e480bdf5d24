/** One page, served on loopback, that shows the jobs under a folder and acts on them. */
@NullMarked
package rhumb.cli.console;

import org.jspecify.annotations.NullMarked;
