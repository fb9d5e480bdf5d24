package rhumb.engine.run.local;

import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.runtime.rpc.FencedRpcGateway;
import org.apache.flink.runtime.rpc.RpcGateway;
import org.apache.flink.runtime.rpc.RpcGatewayUtils;
import org.apache.flink.runtime.rpc.exceptions.FencingTokenException;
import org.apache.flink.util.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** An endpoint as its callers see it: each method runs on the endpoint's own thread. */
final class Gateway implements InvocationHandler {
    private final Mailbox mailbox;
    private final @Nullable Serializable fencingToken;

    private Gateway(Mailbox mailbox, @Nullable Serializable fencingToken) {
        this.mailbox = mailbox;
        this.fencingToken = fencingToken;
    }

    static <C extends RpcGateway> C to(Mailbox mailbox, Class<C> type, @Nullable Serializable fencingToken) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, new Gateway(mailbox, fencingToken)));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Exception {
        Class<?> declarer = method.getDeclaringClass();
        if (declarer == Object.class || declarer == RpcGateway.class) {
            return method.invoke(mailbox, arguments);
        } else if (declarer == FencedRpcGateway.class) {
            return fencingToken;
        } else if (method.getReturnType() == void.class) {
            mailbox.tell(() -> call(method, arguments));
            return null;
        }
        Duration timeout =
                RpcGatewayUtils.extractRpcTimeout(method.getParameterAnnotations(), arguments, Mailbox.USUAL_TIMEOUT);
        return method.getReturnType() == CompletableFuture.class
                ? mailbox.ask(() -> (CompletableFuture<?>) call(method, arguments), timeout)
                : mailbox.callAsync(() -> call(method, arguments), timeout).get();
    }

    private Object call(Method method, Object[] arguments) throws Exception {
        if (!Objects.equals(fencingToken, mailbox.fencingToken())) {
            throw new FencingTokenException(method.getName() + " was meant for an earlier " + mailbox.getAddress());
        }
        try {
            return method.invoke(mailbox.endpoint(), arguments);
        } catch (InvocationTargetException e) {
            ExceptionUtils.rethrowException(e.getCause());
            throw e;
        }
    }
}
