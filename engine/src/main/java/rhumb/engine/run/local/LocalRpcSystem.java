package rhumb.engine.run.local;

import java.net.InetSocketAddress;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.rpc.AddressResolution;
import org.apache.flink.runtime.rpc.RpcService;
import org.apache.flink.runtime.rpc.RpcSystem;
import org.jspecify.annotations.Nullable;

/** Calls between Flink's parts as calls between threads, in place of two actor systems in a jar that is unpacked at each start. */
final class LocalRpcSystem implements RpcSystem, RpcSystem.RpcServiceBuilder {
    @Override
    public RpcServiceBuilder localServiceBuilder(Configuration configuration) {
        return this;
    }

    @Override
    public RpcService createAndStart() {
        return new LocalRpcService();
    }

    @Override
    public long getMaximumMessageSizeInBytes(Configuration configuration) {
        return Integer.MAX_VALUE;
    }

    @Override
    public RpcServiceBuilder withComponentName(String name) {
        return this;
    }

    @Override
    public RpcServiceBuilder withBindAddress(String address) {
        return this;
    }

    @Override
    public RpcServiceBuilder withBindPort(int port) {
        return this;
    }

    @Override
    public RpcServiceBuilder withExecutorConfiguration(FixedThreadPoolExecutorConfiguration threads) {
        return this;
    }

    @Override
    public RpcServiceBuilder withExecutorConfiguration(ForkJoinExecutorConfiguration threads) {
        return this;
    }

    @Override
    public RpcServiceBuilder remoteServiceBuilder(Configuration configuration, @Nullable String address, String ports) {
        throw noNetwork();
    }

    @Override
    public String getRpcUrl(
            String host, int port, String name, AddressResolution resolution, Configuration configuration) {
        throw noNetwork();
    }

    @Override
    public InetSocketAddress getInetSocketAddressFromRpcUrl(String url) {
        throw noNetwork();
    }

    private static UnsupportedOperationException noNetwork() {
        return new UnsupportedOperationException("Flink in one process has no remote endpoints");
    }
}
