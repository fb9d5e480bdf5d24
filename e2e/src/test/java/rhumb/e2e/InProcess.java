package rhumb.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import rhumb.cli.Main;
import rhumb.cli.Terminal;
import rhumb.testing.Await;

/** A command on a thread of this JVM, which is much quicker than a new one. */
public final class InProcess implements Running {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final AtomicBoolean stop = new AtomicBoolean();
    private final CompletableFuture<Integer> exitCode;

    public InProcess(Map<String, String> environment, String... arguments) {
        PrintStream results = new PrintStream(out, true, UTF_8);
        Terminal terminal =
                new Terminal(results, new PrintStream(err, true, UTF_8), false, environment, () -> stop::get);
        exitCode = CompletableFuture.supplyAsync(
                () -> Main.run(terminal, arguments), command -> new Thread(command, "rhumb").start());
    }

    @Override
    public boolean isRunning() {
        return !exitCode.isDone();
    }

    /** Standard output so far. */
    public String out() {
        return out.toString(UTF_8);
    }

    @Override
    public String err() {
        return err.toString(UTF_8);
    }

    @Override
    public Result stop() {
        stop.set(true);
        return awaitEnd();
    }

    @Override
    public Result awaitEnd() {
        try {
            return new Result(
                    exitCode.get(Await.DEFAULT_TIMEOUT.toSeconds(), TimeUnit.SECONDS), out.toString(UTF_8), err());
        } catch (ExecutionException | InterruptedException | TimeoutException e) {
            stop.set(true);
            throw new AssertionError("the command did not end; it printed\n" + err(), e);
        }
    }

    @Override
    public void close() {
        stop();
    }
}
