package rhumb.engine.flink.control;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;
import rhumb.spi.SinkStatus;
import rhumb.spi.SourceStatus;

/**
 * Gets the engine's end of a status to a connector. Flink hands a connector only a context, and the connector hands
 * {@code register} only that context's metric group. So both are proxies, and the group has one more interface.
 */
record StatusCarrier(Class<?> type, Object end) {
    static StatusCarrier of(SourceStatus status) {
        return new StatusCarrier(SourceStatus.Carrier.class, (SourceStatus.Carrier) () -> status);
    }

    static StatusCarrier of(SinkStatus.Listener listener) {
        return new StatusCarrier(SinkStatus.Listener.class, listener);
    }

    /** A context, or a sink, that has just those interfaces and passes every call on. */
    @SuppressWarnings("unchecked")
    <T> T into(T target, Class<?>... interfaces) {
        return (T) Proxy.newProxyInstance(
                type.getClassLoader(), interfaces, (proxy, method, arguments) -> call(target, method, arguments));
    }

    private @Nullable Object call(Object target, Method method, Object @Nullable [] arguments) throws Throwable {
        if (arguments != null
                && (arguments[0] instanceof WriterInitContext || arguments[0] instanceof CommitterInitContext)) {
            arguments[0] = into(arguments[0], method.getParameterTypes()[0]);
        }
        try {
            Object result = method.invoke(method.getDeclaringClass() == type ? end : target, arguments);
            return result instanceof MetricGroup ? into(result, method.getReturnType(), type) : result;
        } catch (InvocationTargetException e) {
            throw requireNonNull(e.getCause());
        }
    }
}
