package rhumb.connector.kafka.client;

import java.util.Arrays;
import java.util.Objects;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import rhumb.spi.error.JobException;
import rhumb.spi.error.OutageException;

/** Says what a fault of Kafka's client means to the user, and whether waiting may mend it. */
public final class KafkaErrors {
    private KafkaErrors() {}

    /**
     * An {@link OutageException} or a {@link JobException}.
     *
     * @param goal completes "cannot ...", as in "read topic x"
     */
    public static RuntimeException explain(Throwable fault, String goal, ClientSettings cluster) {
        String start = "cannot " + goal + ": " + cluster;
        Throwable root = ExceptionUtils.getRootCause(fault);
        for (Throwable cause : ExceptionUtils.getThrowableList(fault)) {
            if (cause instanceof JobException || cause instanceof OutageException) {
                return (RuntimeException) cause;
            } else if (isAboutJaas(cause)) {
                // The parser's own words quote the setting, so they go nowhere, not even to the log.
                return new JobException("cannot " + goal + ": sasl.jaas.config in kafka.config is missing or malformed."
                        + "\n  Write it as: org.apache.kafka.common.security.plain.PlainLoginModule required"
                        + " username=\"NAME\" password=\"PASSWORD\";");
            } else if (cause instanceof SslAuthenticationException) {
                return new JobException(
                        start + " fails the TLS handshake: " + sentence(root)
                                + "\n  Check ssl.truststore.location in kafka.config, and that the certificate names this host.",
                        fault);
            } else if (cause instanceof AuthenticationException) {
                return new JobException(
                        start + " refuses the login: " + sentence(cause)
                                + "\n  Check security.protocol, sasl.mechanism and sasl.jaas.config in kafka.config.",
                        fault);
            } else if (cause instanceof AuthorizationException) {
                return new JobException(
                        start + " denies access: " + sentence(cause)
                                + "\n  Grant it to this user in the cluster's ACLs.",
                        fault);
            } else if (cause instanceof ConfigException) {
                return cause.toString().contains("No resolvable bootstrap urls")
                        ? new OutageException(start + " has no host name that resolves.", fault)
                        : new JobException("cannot " + goal + ": kafka.config is wrong: " + sentence(cause), fault);
            } else if (cause instanceof RetriableException) {
                return new OutageException(start + " does not answer: " + sentence(cause), fault);
            } else if (String.valueOf(cause.getMessage()).startsWith("Failed to load SSL")) {
                return new JobException(
                        "cannot " + goal + ": " + sentence(cause)
                                + "\n  Check the store's location, type and password in kafka.config.",
                        fault);
            }
        }
        return new JobException(start + " reports: " + sentence(root), fault);
    }

    /** Whether the fault or one of its causes is of the type. */
    public static boolean has(Throwable fault, Class<? extends Throwable> type) {
        return ExceptionUtils.indexOfType(fault, type) >= 0;
    }

    private static boolean isAboutJaas(Throwable cause) {
        return Arrays.stream(cause.getStackTrace())
                .anyMatch(frame -> frame.getClassName().startsWith("org.apache.kafka.common.security.Jaas"));
    }

    private static String sentence(Throwable fault) {
        String text = Objects.requireNonNullElse(
                        fault.getMessage(), fault.getClass().getSimpleName())
                .strip();
        return text.endsWith(".") ? text : text + ".";
    }
}
