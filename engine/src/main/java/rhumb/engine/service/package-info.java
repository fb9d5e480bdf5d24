/** All that can be done with a job, for the command line and for {@code rhumb.api} alike. */
@NullMarked
package rhumb.engine.service;

import org.jspecify.annotations.NullMarked;
