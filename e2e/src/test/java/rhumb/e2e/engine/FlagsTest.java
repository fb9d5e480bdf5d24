package rhumb.e2e.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rhumb.cli.FlinkMain;
import rhumb.e2e.Result;
import rhumb.e2e.Rhumb;

class FlagsTest {
    private static final String JOB = """
            source { FakeSource { row.num = 1, schema.fields { id = int } } }
            sink { Console {} }
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"verify", "status", "replay", "preview"})
    void aCommandThatStartsNoJobRefusesTheFlagsOfARunBeforeItReadsTheJob(String command) {
        Rhumb job = Rhumb.job(folder, "not a job {");
        for (String flags :
                List.of("--until-caught-up", "--from-scratch", "--cluster 127.0.0.1:1", "--from-scratch -i a=b")) {
            job.startCommand(command, flags.split(" ")).awaitEnd().assertRefused(command + " starts no job");
        }
        Rhumb.command(command, "--from-scratch", job.file().toString()).assertRefused(command + " starts no job");
    }

    @Test
    void checkAndRebuildEachRefuseTheOneThatMeansNothingToThem() {
        Rhumb job = Rhumb.job(folder, JOB);

        job.startCommand("check", "--until-caught-up").awaitEnd().assertRefused("takes no --until-caught-up");
        job.startCommand("check", "--from-scratch").awaitEnd().assertDone();
        job.startCommand("check", "--cluster", "nowhere").awaitEnd().assertRefused("--cluster takes the HOST:PORT");
        job.startCommand("rebuild", "--cluster", "127.0.0.1:1").awaitEnd().assertRefused("takes no --cluster");
        job.startCommand("rebuild", "--metrics", "everywhere").awaitEnd().assertRefused("--metrics takes PORT");
    }

    @ParameterizedTest
    @CsvSource({
        "-m local, runs in this process",
        "--deploy-mode=local, runs in this process",
        "--check, Use rhumb check"
    })
    void aFlagOfSeaTunnelsIsRefusedWithWhatToDo(String flag, String remedy) {
        Rhumb.command(("run --config job.conf " + flag).split(" ")).assertRefused("is not a command or flag", remedy);
    }

    @Test
    void flinkRunRefusesWhatOnlyRhumbsOwnClientCanDo() {
        assertThatThrownBy(() -> FlinkMain.main(new String[] {"job.conf", "--until-caught-up"}))
                .hasMessageContaining("flink run takes neither");
    }

    @Test
    void aCommaStaysInAVariableWithAWarningWhereItSeemsToStartAnother() {
        Rhumb job = Rhumb.job(folder, """
                env { job.name = ${name} }
                source { FakeSource { schema.fields { x = int, y = int, z = int } } }
                transform { Filter { include_fields = ${kept} } }
                sink { Console {} }
                """);

        Result plan =
                job.plan("-i", "name=a,b=secret", "-i", "kept=[\"x\",\"z\"]").assertDone();

        assertThat(plan.out()).contains("job a,b=secret:").containsPattern("(?s)transform Filter.* x +INT\\s+z +INT");
        assertThat(plan.err()).containsOnlyOnce("-i sets one variable").doesNotContain("secret");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            run     | --cluster --from-scratch --metrics --until-caught-up
            plan    | --cluster --from-scratch --json --until-caught-up
            check   | --cluster --data --from-scratch
            rebuild | --allow-shrink --delete-old --from-scratch --leave-others --metrics --table --until-caught-up
            verify  | --delete-others --json --limit --repair --table --wait
            status  | --json
            preview | --force --output --rows
            replay  | ''
            """)
    void theHelpListsExactlyTheFlagsThatACommandTakes(String command, String own) {
        List<String> listed = Pattern.compile("(?m)^  (?:-\\w,|   ) (--[a-z-]+)")
                .matcher(Rhumb.command(command, "--help").assertDone().out())
                .results()
                .map(match -> match.group(1))
                .toList();

        assertThat(listed)
                .containsExactlyInAnyOrder(("--config --help --state --variable --version " + own).split(" "));
    }
}
