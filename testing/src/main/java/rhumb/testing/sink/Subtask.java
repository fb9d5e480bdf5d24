package rhumb.testing.sink;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobInfoImpl;
import org.apache.flink.api.common.TaskInfoImpl;
import org.apache.flink.api.common.operators.MailboxExecutor;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.SinkWriterMetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.runtime.metrics.groups.InternalSinkCommitterMetricGroup;
import org.apache.flink.runtime.metrics.groups.UnregisteredMetricGroups;
import org.apache.flink.util.function.ThrowingRunnable;

/** What Flink gives one attempt of one subtask. Its mail and timers run on the test's thread, between two calls. */
final class Subtask implements MailboxExecutor, ProcessingTimeService, AutoCloseable {
    final Map<String, Gauge<?>> gauges = new ConcurrentHashMap<>();

    private final BlockingQueue<ThrowingRunnable<? extends Exception>> mail = new LinkedBlockingQueue<>();
    private final ScheduledExecutorService timers = Executors.newSingleThreadScheduledExecutor();
    private final Map<String, Object> answers;

    Subtask(JobID job, int index, int parallelism, int attempt, OptionalLong restored) {
        answers = Map.of(
                "getMailboxExecutor", this,
                "getProcessingTimeService", this,
                "getRestoredCheckpointId", restored,
                "getJobInfo", new JobInfoImpl(job, "job"),
                "getTaskInfo", new TaskInfoImpl("sink", parallelism, index, parallelism, attempt));
    }

    WriterInitContext writerContext() {
        MetricGroup recording = new UnregisteredMetricsGroup() {
            @Override
            public MetricGroup addGroup(String name) {
                return this;
            }

            @Override
            public <T, G extends Gauge<T>> G gauge(String name, G gauge) {
                gauges.put(name, gauge);
                return gauge;
            }
        };
        SinkWriterMetricGroup plain = UnregisteredMetricsGroup.createSinkWriterMetricGroup();
        return context(
                WriterInitContext.class,
                Proxy.newProxyInstance(
                        SinkWriterMetricGroup.class.getClassLoader(),
                        new Class<?>[] {SinkWriterMetricGroup.class},
                        (proxy, method, arguments) -> method.invoke(
                                method.getDeclaringClass() == MetricGroup.class ? recording : plain, arguments)));
    }

    CommitterInitContext committerContext() {
        return context(
                CommitterInitContext.class,
                InternalSinkCommitterMetricGroup.wrap(
                        UnregisteredMetricGroups.createUnregisteredOperatorMetricGroup()));
    }

    /** A proxy, since the methods that matter are few. Any other gives its default, or null. */
    private <T> T context(Class<T> type, Object metrics) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> method.isDefault()
                        ? InvocationHandler.invokeDefault(proxy, method, arguments)
                        : method.getName().equals("metricGroup") ? metrics : answers.get(method.getName())));
    }

    void readMail() {
        while (!mail.isEmpty()) {
            tryYield();
        }
    }

    @Override
    public void execute(
            MailOptions options, ThrowingRunnable<? extends Exception> action, String format, Object... arguments) {
        mail.add(action);
    }

    @Override
    public void yield() throws InterruptedException {
        SinkDriver.unchecked(mail.take());
    }

    @Override
    public boolean tryYield() {
        ThrowingRunnable<? extends Exception> action = mail.poll();
        if (action != null) {
            SinkDriver.unchecked(action);
        }
        return action != null;
    }

    @Override
    public boolean shouldInterrupt() {
        return false;
    }

    @Override
    public long getCurrentProcessingTime() {
        return System.currentTimeMillis();
    }

    @Override
    public ScheduledFuture<?> registerTimer(long time, ProcessingTimeCallback callback) {
        return timers.schedule(
                () -> mail.add(() -> callback.onProcessingTime(time)),
                time - getCurrentProcessingTime(),
                TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        timers.shutdownNow();
    }
}
