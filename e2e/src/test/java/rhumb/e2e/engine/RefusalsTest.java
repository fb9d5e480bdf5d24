package rhumb.e2e.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rhumb.e2e.Result;
import rhumb.e2e.Rhumb;

class RefusalsTest {
    private static final String FAKE = "FakeSource { schema.fields { id = int } }";

    @TempDir
    Path folder;

    private Result run(String source, String sink) {
        Rhumb job = Rhumb.job(folder, "source {\n" + source + "\n}\nsink {\n" + sink + "\n}");
        Result result = job.run();
        assertThat(result.out()).isEmpty();
        assertThat(job.state()).doesNotExist();
        return result;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            FakeSorce {}                                              | there is no source named "FakeSorce". Did you mean "FakeSource"?
            FakeSource { row.nums = 5 }                               | FakeSource has no option "row.nums". Did you mean "row.num"?
            FakeSource {}                                             | FakeSource needs the option "schema".
            FakeSource { row.num = -1 }                               | option "row.num" of FakeSource must be a whole number from 0, not "-1".
            FakeSource { row.num = "5 }                               | a double quote on this line is never closed.
            FakeSource { schema.fields { id = strng } }               | cannot declare column "id": there is no type STRNG. Did you mean "STRING"?
            FakeSource { schema.fields { a = int, a = int } }         | table of this schema has two columns named "a".
            FakeSource { schema.fields { a = tinyint }, rows = [{ fields = [128] }] } | column "a" cannot hold 128
            FakeSource { schema.fields { a = int } }, FakeSource { schema.fields { a = int } } | no step reads this FakeSource source
            """)
    void aFaultInASourceIsNamedByItsLine(String source, String message) {
        run(source, "Console {}").assertRefused("job.conf:2: " + message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"POINT", "GEOMETRY(POINT)", "geometry", "MultiPolygon", "array<point>"})
    void aDeclaredSchemaTakesNoKindOfShape(String type) {
        run("FakeSource { schema.fields { g = \"" + type + "\" } }", "Console {}")
                .assertRefused("job.conf:2: cannot declare column \"g\"", "GEOMETRY(4326)", "GEOGRAPHY(4326)");
    }

    @Test
    void aFaultInASinkIsNamedByItsLine() {
        run(FAKE, "Elasticserch {}")
                .assertRefused("job.conf:5: there is no sink named \"Elasticserch\". Did you mean \"Elasticsearch\"?");
        run(FAKE, "Console { plugin_input = orders }")
                .assertRefused("job.conf:5: no step has plugin_output = \"orders\".");
    }

    @Test
    void aHarmlessOptionAndAnOldCatalogBlockEachGetOneWarning() {
        Result result = Rhumb.job(folder, """
                source { FakeSource { schema.fields { id = int }, catalog { factory = MySQL } } }
                sink { Console { log.print.delay.ms = 5, catalog { factory = MySQL } } }
                """).plan().assertDone();

        assertThat(result.err().lines())
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("warning: ").contains("catalog { } is ignored"),
                        line -> assertThat(line)
                                .startsWith("warning: ")
                                .endsWith(
                                        "job.conf:2: Console has no use for \"log.print.delay.ms\", which changes no result; it is ignored."));
    }

    @Test
    void flinkSettingsPassThroughUnlessAGuaranteeRestsOnThem() {
        String steps = "\nsource { " + FAKE + " }\nsink { Console {} }";
        Rhumb.job(folder, "env { flink.execution.checkpointing.unaligned.enabled = true }" + steps)
                .run()
                .assertRefused("job.conf:1: flink.execution.checkpointing.unaligned.enabled cannot be set");
        Rhumb.job(folder, "env { flink.pipeline.operator-chaining.enabled = maybe }" + steps)
                .run()
                .assertRefused("job.conf:1: Flink refuses", "pipeline.operator-chaining.enabled");
    }

    @Test
    void aMistypedCommandLineGetsOneMessage() {
        Rhumb.command("rnu", "job.conf").assertRefused("\"rnu\" is not a command or flag here. Did you mean \"run\"?");
        Rhumb.command("run", "job.conf", "--until-caught").assertRefused("Did you mean \"--until-caught-up\"?");
        Rhumb.command("run").assertRefused("give one job file");
        Rhumb.command("run", "-c", folder.resolve("none.conf").toString())
                .assertRefused("none.conf: there is no such file.");
        assertThat(Rhumb.command("run", "job.conf", "-i", "hunter2")
                        .assertRefused("-i takes NAME=VALUE")
                        .err())
                .doesNotContain("hunter2");
        assertThat(Rhumb.command("--help").assertDone().out()).contains("demo", "run", "plan");
        assertThat(Rhumb.command("--version").assertDone().out()).matches("rhumb \\d+\\.\\d+\\.\\d+\\s*");
    }
}
