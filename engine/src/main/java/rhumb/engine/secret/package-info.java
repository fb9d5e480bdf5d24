/** Secrets that each process reads for itself, so that they are not in what a cluster is sent. */
@NullMarked
package rhumb.engine.secret;

import org.jspecify.annotations.NullMarked;
