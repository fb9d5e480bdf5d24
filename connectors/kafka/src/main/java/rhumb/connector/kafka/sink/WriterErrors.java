package rhumb.connector.kafka.sink;

import java.lang.reflect.Proxy;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.util.function.RunnableWithException;
import org.apache.flink.util.function.ThrowingRunnable;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.ProducerFencedException;
import rhumb.connector.kafka.client.ClientSettings;
import rhumb.connector.kafka.client.KafkaErrors;
import rhumb.spi.error.OutageException;

/** Explains the faults of Flink's Kafka writer, also those that it throws from the task's mailbox. */
record WriterErrors(ClientSettings cluster) {
    /** How Flink's writer names the place of a failed record. */
    private static final Pattern PARTITION = Pattern.compile("Failed to send data to Kafka (\\S+?)--?\\d+@");

    <T> T during(Callable<T> action) {
        try {
            return action.call();
        } catch (Exception e) {
            throw explain(e);
        }
    }

    void run(RunnableWithException action) {
        during(() -> {
            action.run();
            return true;
        });
    }

    RuntimeException explain(Exception fault) {
        Matcher place = PARTITION.matcher(String.valueOf(fault.getCause()));
        String goal = place.find() ? "write to topic \"" + place.group(1) + "\"" : "write";
        if (Stream.of(
                        ProducerFencedException.class,
                        InvalidProducerEpochException.class,
                        InvalidTxnStateException.class)
                .anyMatch(type -> KafkaErrors.has(fault, type))) {
            // No checkpoint covers this transaction, so its rows are written again.
            return new OutageException(
                    "cannot " + goal + ": " + cluster + " has aborted the open transaction."
                            + "\n  It outlasted transaction.timeout.ms, or another run of this job uses the same transaction_prefix.",
                    fault);
        }
        return KafkaErrors.explain(fault, goal, cluster);
    }

    /** The context, with a mailbox that explains what its actions throw. */
    WriterInitContext guard(WriterInitContext context) {
        MailboxExecutor mailbox = new Mailbox(context.getMailboxExecutor(), this);
        return (WriterInitContext) Proxy.newProxyInstance(
                WriterInitContext.class.getClassLoader(),
                new Class<?>[] {WriterInitContext.class},
                (proxy, method, arguments) ->
                        method.getReturnType() == MailboxExecutor.class ? mailbox : method.invoke(context, arguments));
    }

    private record Mailbox(MailboxExecutor task, WriterErrors errors) implements MailboxExecutor {
        @Override
        public void execute(
                MailOptions options,
                ThrowingRunnable<? extends Exception> action,
                String description,
                Object... arguments) {
            task.execute(options, () -> errors.run(action::run), description, arguments);
        }

        @Override
        public void yield() throws InterruptedException {
            task.yield();
        }

        @Override
        public boolean tryYield() {
            return task.tryYield();
        }

        @Override
        public boolean shouldInterrupt() {
            return task.shouldInterrupt();
        }
    }
}
