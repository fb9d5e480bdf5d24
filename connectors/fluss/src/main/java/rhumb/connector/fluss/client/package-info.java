/** Reaches a cluster: its settings, calls that never wait for ever, and what its faults mean. */
@NullMarked
package rhumb.connector.fluss.client;

import org.jspecify.annotations.NullMarked;
