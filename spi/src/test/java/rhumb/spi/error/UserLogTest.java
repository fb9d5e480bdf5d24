package rhumb.spi.error;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class UserLogTest {
    private final ExecutorService pool = Executors.newSingleThreadExecutor();
    private final Heard first = new Heard(new CopyOnWriteArrayList<>());
    private final Heard second = new Heard(new CopyOnWriteArrayList<>());

    @AfterEach
    void stopPool() {
        pool.shutdown();
    }

    @Test
    void aThreadSpeaksToTheJobThatStartedIt() throws Exception {
        try (UserLog.Scope unused = UserLog.sendTo(first)) {
            pool.submit(() -> UserLog.info("a")).get();
            try (UserLog.Scope unusedToo = UserLog.sendTo(second)) {
                UserLog.warn("b");
                pool.submit(() -> UserLog.warn("c")).get();
            }
            UserLog.info("d");
        }

        assertThat(first.messages()).containsExactly("a", "warning: c", "d");
        assertThat(second.messages()).containsExactly("warning: b");
    }

    @Test
    void aThreadThatOutlivesItsJobReachesNoListener() throws Exception {
        try (UserLog.Scope unused = UserLog.sendTo(first)) {
            pool.submit(() -> UserLog.info("in time")).get();
        }
        try (UserLog.Scope unused = UserLog.sendTo(second)) {
            pool.submit(() -> UserLog.info("late")).get();
        }

        assertThat(first.messages()).containsExactly("in time");
        assertThat(second.messages()).isEmpty();
    }

    private record Heard(List<String> messages) implements UserLog.Listener {
        @Override
        public void warn(String message) {
            messages.add("warning: " + message);
        }

        @Override
        public void info(String message) {
            messages.add(message);
        }
    }
}
