/** How a command reaches a running job: HTTP on loopback, for the user who started it. */
@NullMarked
package rhumb.engine.endpoint;

import org.jspecify.annotations.NullMarked;
