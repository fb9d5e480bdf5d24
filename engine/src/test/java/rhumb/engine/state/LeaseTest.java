package rhumb.engine.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LeaseTest {
    private static final int REFUSED = 3;

    @TempDir
    Path folder;

    @Test
    void aSecondRunInThisProcessIsRefusedAndLeavesOtherProcessesLockedOut() throws Exception {
        Path state = Files.createDirectory(folder.resolve("state"));
        try (Lease unused = LockedFile.tryAcquire(state).orElseThrow()) {
            assertThat(LockedFile.tryAcquire(state)).isEmpty();
            assertThat(LockedFile.tryAcquire(Files.createSymbolicLink(folder.resolve("link"), state)))
                    .isEmpty();
            assertThat(inAnotherProcess(state)).isEqualTo(REFUSED);
        }

        assertThat(inAnotherProcess(state)).isZero();
        LockedFile.tryAcquire(state).orElseThrow().close();
    }

    private static int inAnotherProcess(Path state) throws IOException, InterruptedException {
        String java = ProcessHandle.current().info().command().orElseThrow();
        return new ProcessBuilder(
                        java, "-cp", System.getProperty("java.class.path"), Holder.class.getName(), state.toString())
                .start()
                .waitFor();
    }

    /** Ends without giving the lease back. */
    static final class Holder {
        public static void main(String[] arguments) throws IOException {
            Runtime.getRuntime()
                    .halt(LockedFile.tryAcquire(Path.of(arguments[0])).isPresent() ? 0 : REFUSED);
        }
    }
}
