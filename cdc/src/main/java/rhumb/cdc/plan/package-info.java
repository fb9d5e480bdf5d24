/** What a running source knows of its job. */
@NullMarked
package rhumb.cdc.plan;

import org.jspecify.annotations.NullMarked;
