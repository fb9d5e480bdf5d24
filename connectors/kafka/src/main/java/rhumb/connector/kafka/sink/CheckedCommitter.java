package rhumb.connector.kafka.sink;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.errors.TransactionalIdNotFoundException;
import org.jspecify.annotations.Nullable;
import rhumb.connector.kafka.client.Brokers;
import rhumb.connector.kafka.client.ClientSettings;
import rhumb.connector.kafka.client.KafkaErrors;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;
import rhumb.spi.error.UserLog;

/**
 * Flink's committer only logs a transaction that it cannot commit, and goes on without its records. This one asks the
 * broker what became of it: after a resume it has usually been committed already, and otherwise it is lost.
 */
record CheckedCommitter(Committer<KafkaCommittable> committer, ClientSettings cluster, String prefix, CommitNotes notes)
        implements Committer<KafkaCommittable> {
    private static final Set<TransactionState> COMMITTED =
            Set.of(TransactionState.PREPARE_COMMIT, TransactionState.COMPLETE_COMMIT);

    @Override
    public void commit(Collection<CommitRequest<KafkaCommittable>> requests) throws IOException, InterruptedException {
        for (CommitRequest<KafkaCommittable> request : requests) {
            Attempt attempt = new Attempt(request.getCommittable());
            committer.commit(List.of(attempt));
            if (attempt.failure != null) {
                requireCommitted(request.getCommittable(), attempt.failure);
                request.signalAlreadyCommitted();
            }
            notes.committed(request.getCommittable().getTransactionalId());
        }
    }

    private void requireCommitted(KafkaCommittable transaction, Throwable failure) {
        String id = transaction.getTransactionalId();
        Optional<Boolean> noted = notes.wasCommitted(id);
        if (noted.orElse(false)) {
            return;
        }
        String goal = "commit transaction \"" + id + "\"";
        Optional<TransactionDescription> found;
        try (Brokers brokers = Brokers.connect(cluster)) {
            found = brokers.askUnless(
                    TransactionalIdNotFoundException.class,
                    goal,
                    admin -> admin.describeTransactions(List.of(id)).description(id));
        }
        if (found.isEmpty() && noted.isEmpty()) {
            UserLog.warn(
                    cluster + " no longer knows transaction \"" + id + "\" of the last checkpoint."
                            + " If the last run was stopped in good order, it was committed. If that run was killed, its records may be missing.");
            return;
        }
        boolean ours = found.isPresent() && found.get().producerId() == transaction.getProducerId();
        if (ours && COMMITTED.contains(found.get().state())) {
            return;
        }
        if (ours
                && found.get().state() == TransactionState.ONGOING
                && found.get().producerEpoch() == transaction.getEpoch()) {
            // Nothing is lost yet, and a restart commits it.
            throw KafkaErrors.explain(failure, goal, cluster);
        }
        String loss = "cannot " + goal + ": " + cluster
                + (found.isPresent()
                        ? " has aborted it, so the records of one checkpoint are missing from the topic."
                        : " has forgotten it, and the job never saw it committed, so the records of one checkpoint may be missing from the topic.");
        if (!id.startsWith(prefix + "-")) {
            UserLog.warn(loss + " Going on without them, since transaction_prefix has changed.");
            return;
        }
        throw new JobException(
                loss
                        + "\n  An outage or a checkpoint outlasted transaction.timeout.ms, or another run used the same transaction_prefix."
                        + "\n  Run with --from-scratch to write everything again, or change transaction_prefix to go on without those records.",
                failure);
    }

    @Override
    public void close() throws Exception {
        committer.close();
    }

    /** Keeps how a commit went, so that Flink's runtime neither drops nor repeats it. */
    private static final class Attempt implements CommitRequest<KafkaCommittable> {
        private final KafkaCommittable transaction;
        private @Nullable Throwable failure;

        Attempt(KafkaCommittable transaction) {
            this.transaction = transaction;
        }

        @Override
        public KafkaCommittable getCommittable() {
            return transaction;
        }

        @Override
        public int getNumberOfRetries() {
            return 0;
        }

        @Override
        public void signalFailedWithKnownReason(Throwable reason) {
            failure = reason;
        }

        @Override
        public void signalFailedWithUnknownReason(Throwable reason) {
            failure = reason;
        }

        /** Flink's producer cannot commit twice, so only a restart can try again. */
        @Override
        public void retryLater() {
            throw new OutageException(
                    "cannot commit transaction \"" + transaction.getTransactionalId() + "\": Kafka does not answer.");
        }

        @Override
        public void updateAndRetryLater(KafkaCommittable updated) {
            retryLater();
        }

        @Override
        public void signalAlreadyCommitted() {}
    }
}
