package rhumb.engine.run.local;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.runtime.dispatcher.DispatcherGateway;
import org.apache.flink.runtime.dispatcher.DispatcherRestEndpoint;
import org.apache.flink.runtime.dispatcher.SessionDispatcherFactory;
import org.apache.flink.runtime.dispatcher.runner.DefaultDispatcherRunnerFactory;
import org.apache.flink.runtime.entrypoint.component.DefaultDispatcherResourceManagerComponentFactory;
import org.apache.flink.runtime.entrypoint.component.DispatcherResourceManagerComponentFactory;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.resourcemanager.StandaloneResourceManagerFactory;
import org.apache.flink.runtime.rest.RestEndpointFactory;
import org.apache.flink.runtime.rest.handler.RestHandlerConfiguration;
import org.apache.flink.runtime.rest.handler.RestHandlerSpecification;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelInboundHandler;
import org.apache.flink.util.Reference;

/** Flink insists on a REST port. Here nothing answers on it, so no other user of the machine can read or stop the job. */
public final class LocalFlink extends MiniCluster {
    public LocalFlink(MiniClusterConfiguration configuration) {
        super(configuration, () -> Reference.owned(new LocalRpcSystem()));
    }

    @Override
    protected DispatcherResourceManagerComponentFactory createDispatcherResourceManagerComponentFactory() {
        RestEndpointFactory<DispatcherGateway> withoutHandlers =
                (configuration, dispatcher, resources, blobs, executor, metrics, election, fatal) -> {
                    RestHandlerConfiguration rest = RestHandlerConfiguration.fromConfiguration(configuration);
                    return new DispatcherRestEndpoint(
                            dispatcher,
                            configuration,
                            rest,
                            resources,
                            blobs,
                            executor,
                            metrics,
                            election,
                            RestEndpointFactory.createExecutionGraphCache(rest),
                            fatal) {
                        @Override
                        protected List<Tuple2<RestHandlerSpecification, ChannelInboundHandler>> initializeHandlers(
                                CompletableFuture<String> address) {
                            return new ArrayList<>();
                        }
                    };
                };
        return new DefaultDispatcherResourceManagerComponentFactory(
                DefaultDispatcherRunnerFactory.createSessionRunner(SessionDispatcherFactory.INSTANCE),
                StandaloneResourceManagerFactory.getInstance(),
                withoutHandlers);
    }
}
