/** The Kafka sink beside a bare loop on Kafka's client. */
@NullMarked
package rhumb.benchmarks.kafka;

import org.jspecify.annotations.NullMarked;
