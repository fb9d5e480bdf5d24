package rhumb.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import rhumb.servers.ChildProcess;
import rhumb.servers.Jvm;
import rhumb.testing.Await;

/** A command in a JVM of its own, which can be killed. Its standard output is mixed into {@link #err}. */
public final class Forked implements Running {
    private final ChildProcess process;

    Forked(Jvm jvm, Map<String, String> environment, Path log, String... arguments) {
        this(ForkedClasses.command(jvm, arguments), environment, log);
    }

    Forked(ProcessBuilder command, Map<String, String> environment, Path log) {
        // No test may find this machine's own AWS account, or ask its metadata service.
        command.environment().keySet().removeIf(name -> name.startsWith("AWS_"));
        command.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        command.environment().putAll(environment);
        process = ChildProcess.start("rhumb", command, log);
    }

    /** {@code kill -9}. */
    public void kill() {
        process.kill();
    }

    public long pid() {
        return process.pid();
    }

    @Override
    public boolean isRunning() {
        return process.isAlive();
    }

    @Override
    public String err() {
        try {
            return new String(Files.readAllBytes(process.log()), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Result stop() {
        process.stop();
        return awaitEnd();
    }

    @Override
    public Result awaitEnd() {
        return new Result(process.awaitExit(Await.DEFAULT_TIMEOUT), "", err());
    }

    @Override
    public void close() {
        process.close();
    }
}
