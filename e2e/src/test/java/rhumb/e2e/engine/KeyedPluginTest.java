package rhumb.e2e.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.core.event.Event;
import rhumb.core.type.SqlType;
import rhumb.e2e.Result;
import rhumb.e2e.Rhumb;
import rhumb.servers.ChildProcess;
import rhumb.servers.Jvm;
import rhumb.spi.Changes;
import rhumb.spi.Delivery;
import rhumb.spi.SinkTableFactoryContext;
import rhumb.spi.TableSink;
import rhumb.spi.TableSinkFactory;
import rhumb.spi.letters.KeepsDeadLetters;
import rhumb.spi.option.OptionSet;
import rhumb.testing.Await;

class KeyedPluginTest {
    private static final Path CHECKOUT = Path.of(System.getProperty("rhumb.checkout"));
    private static final Path PLUGIN = CHECKOUT.resolve("examples/plugin-keyed");

    @TempDir
    Path folder;

    @Test
    void theManualsSinkIsFilledByAJobAndRepairedByVerify() throws IOException {
        Path source = PLUGIN.resolve("example/ShelfFactory.java");
        assertThat(Files.readString(CHECKOUT.resolve("docs/extending.md"))).contains(Files.readString(source));
        Path classes = folder.resolve("classes");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-d", classes.toString(), source.toString()))
                .isZero();
        Path harbours = Files.writeString(folder.resolve("harbours.csv"), "name,country\nOslo,NO\nSuva,FJ\nCork,IE\n");
        Path shelf = folder.resolve("shelf");
        Rhumb job = Rhumb.job(
                folder,
                Files.readString(PLUGIN.resolve("shelf.conf"))
                        .replace("${IN:examples/harbours.csv}", harbours.toString())
                        .replace("${OUT:shelf}", shelf.toString()));

        run(job, classes);
        assertThat(rowsOn(shelf))
                .containsExactlyInAnyOrder("country=NO name=Oslo", "country=FJ name=Suva", "country=IE name=Cork");

        withPlugins(
                List.of(classes, PLUGIN),
                () -> job.startCommand("verify").awaitEnd().assertDone());
        Files.writeString(harbours, "name,country\nOslo,NO\nSuva,FIJI\nBrest,FR\n");
        withPlugins(List.of(classes, PLUGIN), () -> {
            Result differences = job.startCommand("verify").awaitEnd();
            assertThat(differences.exitCode()).isNotZero();
            assertThat(differences.out()).contains("FIJI", "Brest", "Cork");
            job.startCommand("verify", "--repair").awaitEnd().assertDone();
        });
        assertThat(rowsOn(shelf))
                .containsExactlyInAnyOrder("country=NO name=Oslo", "country=FIJI name=Suva", "country=FR name=Brest");
    }

    @Test
    void aFactoryMayDeclareDeadLettersForAllItsSinks() throws IOException {
        Files.writeString(
                Files.createDirectories(folder.resolve("META-INF/services")).resolve(TableSinkFactory.class.getName()),
                Plain.class.getName() + "\n" + Marked.class.getName());
        String text = """
                env { dead_letter { path = "%s" } }
                source { FakeSource { schema { fields { id = int } } } }
                sink { Plain {}, Marked {} }""".formatted(folder.resolve("letters"));

        withPlugins(
                List.of(folder),
                () -> assertThat(Rhumb.job(folder, text).plan().assertDone().err())
                        .contains("Plain keeps no dead letters")
                        .doesNotContain("Marked"));
    }

    public static final class Marked extends Plain implements KeepsDeadLetters {}

    public static class Plain implements TableSinkFactory, TableSink {
        @Override
        public String name() {
            return getClass().getSimpleName();
        }

        @Override
        public String summary() {
            return "Is only planned.";
        }

        @Override
        public OptionSet options() {
            return OptionSet.of();
        }

        @Override
        public Changes acceptedChanges() {
            return Changes.ALL;
        }

        @Override
        public boolean accepts(SqlType type) {
            return true;
        }

        @Override
        public TableSink createSink(SinkTableFactoryContext context) {
            return this;
        }

        @Override
        public Delivery delivery() {
            return Delivery.APPEND;
        }

        @Override
        public Sink<Event> createFlinkSink() {
            return new DiscardingSink<>();
        }
    }

    /** In a JVM of its own, since Flink's tasks see only the class path. */
    private void run(Rhumb job, Path classes) throws IOException {
        List<Path> classPath = new ArrayList<>(List.of(classes, PLUGIN));
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(Path::of)
                .forEach(classPath::add);
        Path log = folder.resolve("run.log");
        try (ChildProcess process = ChildProcess.start(
                "Rhumb",
                Jvm.frugal(512)
                        .command(
                                classPath,
                                "rhumb.cli.Main",
                                "run",
                                job.file().toString(),
                                "--state",
                                job.state().toString()),
                log)) {
            assertThat(process.awaitExit(Await.DEFAULT_TIMEOUT))
                    .as(Files.readString(log))
                    .isZero();
        }
    }

    private static void withPlugins(List<Path> folders, Runnable commands) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (Path each : folders) {
            urls.add(each.toUri().toURL());
        }
        try (URLClassLoader plugins = new URLClassLoader(urls.toArray(URL[]::new));
                TemporaryClassLoaderContext unused = TemporaryClassLoaderContext.of(plugins)) {
            commands.run();
        }
    }

    private static List<String> rowsOn(Path shelf) throws IOException {
        List<String> rows = new ArrayList<>();
        try (Stream<Path> files = Files.list(shelf)) {
            for (Path file : files.toList()) {
                rows.add(String.join(
                        " ", Files.readAllLines(file).stream().skip(1).sorted().toList()));
            }
        }
        return rows;
    }
}
