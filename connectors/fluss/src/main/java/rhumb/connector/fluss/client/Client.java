package rhumb.connector.fluss.client;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.fluss.client.Connection;
import org.apache.fluss.client.ConnectionFactory;
import org.apache.fluss.client.FlussConnection;
import org.apache.fluss.client.admin.Admin;
import org.apache.fluss.client.table.Table;
import org.apache.fluss.cluster.Cluster;
import org.apache.fluss.metadata.TableBucket;
import org.apache.fluss.metadata.TableChange;
import org.apache.fluss.metadata.TablePath;
import org.slf4j.LoggerFactory;
import rhumb.spi.error.OutageException;

/** A connection to a cluster on which no call waits for ever, and every fault is a refusal or an outage. */
public final class Client implements AutoCloseable {
    private final ClientSettings settings;
    private final FlussConnection connection;
    private boolean writes;

    private Client(ClientSettings settings, FlussConnection connection) {
        this.settings = settings;
        this.connection = connection;
    }

    public static Client connect(ClientSettings settings) {
        // Fluss's client leaks its threads each time that it fails to connect, so it gets only a port that is open.
        requireOpenPort(settings);
        Connection connection = within(
                settings.connectTimeout(),
                "connect to " + settings,
                () -> ConnectionFactory.createConnection(settings.configuration()));
        Client client = new Client(settings, (FlussConnection) connection);
        Cluster cluster = client.connection.getMetadataUpdater().getCluster();
        if (cluster.getCoordinatorServer() == null
                || cluster.getAliveTabletServers().isEmpty()) {
            client.close();
            throw new OutageException(settings + " has no live "
                    + (cluster.getCoordinatorServer() == null ? "coordinator." : "tablet server."));
        }
        return client;
    }

    /**
     * Sends a request and waits for its answer.
     *
     * @param action completes "cannot ..."
     */
    public <T> T ask(String action, Function<Admin, CompletableFuture<T>> request) {
        return call(action, () -> request.apply(connection.getAdmin()).get());
    }

    public <T> T call(String action, Callable<T> task) {
        return within(settings.patience(), action, task);
    }

    /** How long an answer may take before it counts as an outage. */
    public Duration patience() {
        return settings.patience();
    }

    /** Tries again through outages for a while: a new table takes a moment to get its leaders. */
    public <T> T patiently(Supplier<T> attempt) {
        long start = System.nanoTime();
        while (true) {
            try {
                return attempt.get();
            } catch (OutageException e) {
                if (System.nanoTime() - start > settings.patience().toNanos()) {
                    throw e;
                }
            }
            try {
                Thread.sleep(25);
            } catch (InterruptedException e) {
                throw FlussErrors.interrupted(e);
            }
        }
    }

    /** The table as it is now. It does not follow later changes of its schema. */
    public Table table(TablePath path) {
        return call("open " + FlussNames.describe(path), () -> connection.getTable(path));
    }

    public void alter(TablePath path, List<TableChange> changes) {
        ask("alter " + FlussNames.describe(path), admin -> admin.alterTable(path, changes, false));
    }

    public boolean knowsLeaderOf(TableBucket bucket) {
        return connection.getMetadataUpdater().getCluster().leaderFor(bucket) != null;
    }

    /** To be called before a table's writer is made. */
    public void startWriting() {
        call("write to " + settings, connection::getOrCreateWriterClient);
        writes = true;
    }

    /** Gives up rows that are not acknowledged, for which Fluss's own close would wait without end. */
    @Override
    public void close() {
        try {
            if (writes) {
                connection.getOrCreateWriterClient().close(Duration.ZERO);
            }
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(Client.class).warn("Fluss's writer did not close in good order.", e);
        }
        // Its event loop takes seconds to wind down, and nothing depends on that.
        inBackground(() -> {
            try {
                connection.close();
            } catch (Exception e) {
                LoggerFactory.getLogger(Client.class).warn("Fluss's client did not close in good order.", e);
            }
        });
    }

    private static void requireOpenPort(ClientSettings settings) {
        String reason = "";
        for (String server : settings.servers()) {
            InetSocketAddress address = ClientSettings.resolve(server);
            try (Socket socket = new Socket()) {
                socket.connect(address, (int)
                        Math.min(Integer.MAX_VALUE, settings.connectTimeout().toMillis()));
                return;
            } catch (IOException e) {
                reason = address.isUnresolved() ? "unknown host" : String.valueOf(e.getMessage());
            }
        }
        throw new OutageException("cannot connect to " + settings + ": " + reason
                + ".\n  Check bootstrap.servers, and that the cluster is up.");
    }

    /** On a thread of its own, since many of the client's calls block before they return their future. */
    private static <T> T within(Duration limit, String action, Callable<T> call) {
        FutureTask<T> task = new FutureTask<>(call);
        inBackground(task);
        try {
            return FlussErrors.await(task, limit, action);
        } finally {
            task.cancel(true);
        }
    }

    private static void inBackground(Runnable task) {
        Thread thread = new Thread(task, "fluss-call");
        thread.setDaemon(true);
        thread.start();
    }
}
