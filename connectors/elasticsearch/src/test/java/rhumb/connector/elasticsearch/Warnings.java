package rhumb.connector.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import rhumb.spi.error.UserLog;
import rhumb.testing.Await;

/** Takes the warnings of this thread, and of the writers that it opens, until it is closed. */
final class Warnings implements UserLog.Listener, AutoCloseable {
    private final List<String> all = new CopyOnWriteArrayList<>();
    private final UserLog.Scope scope = UserLog.sendTo(this);

    @Override
    public void warn(String message) {
        all.add(message);
    }

    @Override
    public void info(String message) {}

    void await(String part) {
        Await.eventually("a warning", () -> assertThat(all).anyMatch(warning -> warning.contains(part)));
    }

    @Override
    public void close() {
        scope.close();
    }
}
