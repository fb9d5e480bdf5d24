package rhumb.engine.flink.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.runtime.metrics.groups.InternalSinkCommitterMetricGroup;
import org.apache.flink.runtime.metrics.groups.UnregisteredMetricGroups;
import org.junit.jupiter.api.Test;
import rhumb.spi.SinkStatus;
import rhumb.spi.SourceStatus;

class StatusCarrierTest {
    @Test
    void aSourceGetsTheEnginesStatusByItsContextsGroupOrOneUnderItAndNoOtherDoes() {
        SourceStatus engines = new SourceStatus(() -> {}, () -> {});
        MetricGroup flinks = UnregisteredMetricsGroup.createSourceReaderMetricGroup();
        SourceReaderContext context = StatusCarrier.of(engines)
                .into(contextWith(flinks, SourceReaderContext.class), SourceReaderContext.class);

        assertThat(SourceStatus.register(context.metricGroup())).isSameAs(engines);
        assertThat(SourceStatus.register(context.metricGroup().addGroup("plugin")))
                .isSameAs(engines);
        assertThat(SourceStatus.register(flinks)).isNotSameAs(engines);
    }

    @Test
    void aCommittersStatusReachesTheEngineAndSoDoesItsOwnException() {
        List<SinkStatus> heard = new ArrayList<>();
        List<SinkStatus> made = new ArrayList<>();
        SupportsCommitter<String> sink = new SupportsCommitter<>() {
            @Override
            public Committer<String> createCommitter(CommitterInitContext context) throws IOException {
                made.add(SinkStatus.register(context.metricGroup(), () -> SinkStatus.NOTHING_PENDING));
                throw new IOException("the catalog is away");
            }

            @Override
            public SimpleVersionedSerializer<String> getCommittableSerializer() {
                throw new UnsupportedOperationException();
            }
        };
        CommitterInitContext context = contextWith(
                InternalSinkCommitterMetricGroup.wrap(UnregisteredMetricGroups.createUnregisteredOperatorMetricGroup()),
                CommitterInitContext.class);

        assertThatThrownBy(() -> StatusCarrier.of(heard::add)
                        .into(sink, SupportsCommitter.class)
                        .createCommitter(context))
                .isInstanceOf(IOException.class)
                .hasMessage("the catalog is away");
        assertThat(heard).hasSize(1).isEqualTo(made);
    }

    private static <C> C contextWith(MetricGroup group, Class<C> type) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> group));
    }
}
