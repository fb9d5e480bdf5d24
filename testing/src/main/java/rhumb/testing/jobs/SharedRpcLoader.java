package rhumb.testing.jobs;

import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Map;
import java.util.ServiceLoader;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.rpc.AddressResolution;
import org.apache.flink.runtime.rpc.RpcSystem;
import org.apache.flink.runtime.rpc.RpcSystemLoader;
import org.jspecify.annotations.Nullable;
import rhumb.servers.ScratchFolder;

/**
 * Loads the classes of Flink's RPC once for a test JVM. Flink unpacks and loads them anew for each cluster, which costs
 * more than a small job does. Each cluster still has its own actors and threads.
 */
public final class SharedRpcLoader implements RpcSystemLoader {
    private static @Nullable RpcSystem shared;

    /** Ahead of Flink's own in a test's JVM, and behind it in a process that a test or a benchmark starts. */
    @Override
    public int getLoadPriority() {
        return System.getProperty("rhumb.checkout") == null ? Integer.MAX_VALUE : Integer.MIN_VALUE;
    }

    @Override
    public RpcSystem loadRpcSystem(Configuration configuration) {
        return new NeverClosed(shared());
    }

    private static synchronized RpcSystem shared() {
        if (shared == null) {
            String folder = ScratchFolder.create("rpc").path().toString();
            shared = ServiceLoader.load(RpcSystemLoader.class).stream()
                    .filter(loader -> loader.type() != SharedRpcLoader.class)
                    .findFirst()
                    .orElseThrow()
                    .get()
                    .loadRpcSystem(Configuration.fromMap(Map.of("io.tmp.dirs", folder)));
        }
        return shared;
    }

    private record NeverClosed(RpcSystem system) implements RpcSystem {
        @Override
        public RpcServiceBuilder localServiceBuilder(Configuration configuration) {
            return system.localServiceBuilder(configuration);
        }

        @Override
        public RpcServiceBuilder remoteServiceBuilder(
                Configuration configuration, @Nullable String address, String ports) {
            return system.remoteServiceBuilder(configuration, address, ports);
        }

        @Override
        public String getRpcUrl(
                String host, int port, String endpoint, AddressResolution resolution, Configuration configuration)
                throws UnknownHostException {
            return system.getRpcUrl(host, port, endpoint, resolution, configuration);
        }

        @Override
        public InetSocketAddress getInetSocketAddressFromRpcUrl(String url) throws Exception {
            return system.getInetSocketAddressFromRpcUrl(url);
        }

        @Override
        public long getMaximumMessageSizeInBytes(Configuration configuration) {
            return system.getMaximumMessageSizeInBytes(configuration);
        }
    }
}
