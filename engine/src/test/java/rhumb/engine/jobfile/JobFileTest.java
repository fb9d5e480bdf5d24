package rhumb.engine.jobfile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import rhumb.spi.error.JobException;
import rhumb.spi.option.Setting;

class JobFileTest {
    private static final String CLEAN = """
            # A job
            env { job.mode = STREAMING }
            source {
              A { z = 1, start_mode = x, start_mode.offsets { "t-0" = 5 }, a = "Setúbal" }
              A { text = \"""two
            lines\""" }
            }
            sink { B { hosts = ["h1", "h2"] } }
            """;

    @TempDir
    Path folder;

    private JobFile read(byte[] bytes, Map<String, String> given, Map<String, String> environment) throws IOException {
        return JobFile.read(Files.write(folder.resolve("job.conf"), bytes), new Variables(given, environment));
    }

    private JobFile read(String text) throws IOException {
        return read(text.getBytes(UTF_8), Map.of(), Map.of());
    }

    private static String withOption(String line) {
        return "source { A {\n" + line + "\n} }\nsink { B {} }";
    }

    private static Map<String, Object> firstSource(JobFile file) {
        return file.sources().get(0).block().plain();
    }

    @Test
    void blocksOfOneNameAreStepsAndKeysStayFlatAndInOrder() throws IOException {
        JobFile file = read(CLEAN);

        assertThat(file.sources()).extracting(step -> step.location().line()).containsExactly(4, 5);
        assertThat(firstSource(file))
                .containsExactly(
                        Map.entry("z", BigDecimal.ONE),
                        Map.entry("start_mode", "x"),
                        Map.entry("start_mode.offsets", Map.of("t-0", BigDecimal.valueOf(5))),
                        Map.entry("a", "Setúbal"));
        assertThat(file.sinks().get(0).location().line()).isEqualTo(8);
    }

    @Test
    void aJobInSqlIsRefusedAsThat() throws IOException {
        Path file = Files.writeString(folder.resolve("job.sql"), "CREATE TABLE a WITH ('connector' = 'jdbc');");

        assertThatThrownBy(() -> JobFile.read(file, new Variables(Map.of(), Map.of())))
                .hasMessageContaining("not in SeaTunnel's SQL form");
    }

    static Stream<byte[]> savedForms() {
        return Stream.of(
                ("\uFEFF" + CLEAN).getBytes(UTF_8),
                CLEAN.replace("\n", "\r\n").getBytes(UTF_8),
                CLEAN.replace('\n', '\r').getBytes(UTF_8),
                CLEAN.getBytes(StandardCharsets.UTF_16),
                ("\uFEFF" + CLEAN).getBytes(StandardCharsets.UTF_16LE),
                CLEAN.strip().getBytes(UTF_8),
                CLEAN.replace(' ', '\u00A0').getBytes(UTF_8),
                CLEAN.replace("source", "SOURCE").replace(" = ", "\t:\t").getBytes(UTF_8));
    }

    @ParameterizedTest
    @MethodSource("savedForms")
    void aFileAsEditorsSaveItReadsLikeTheCleanOne(byte[] saved) throws IOException {
        assertThat(read(saved, Map.of(), Map.of())).isEqualTo(read(CLEAN));
    }

    @Test
    void theJsonFormNamesEachConnectorInside() throws IOException {
        JobFile file = read("""
                {"env": {"job.mode": "BATCH"}, "transform": [],
                 "source": [{"plugin_name": "A", "n": "5"}, {"plugin_name": "A"}],
                 "sink": [{"plugin_name": "B"}]}""");
        assertThat(file.sources()).extracting(StepBlock::connector).containsExactly("A", "A");
        assertThat(firstSource(file)).isEqualTo(Map.of("n", "5"));
    }

    @Test
    void variablesAreFilledOnceAndStayText() throws IOException {
        String awkward = "p$a#s@s\"w\\o${rd} ,}";
        JobFile file = read(
                withOption(
                                "a = ${P}, b = \"<${P}>\", c = ${BOTH}, d = ${NONE:x:y}, e = db_${BOTH}, f = \"$${P}\", g = ${?NONE}, h = \"p$ss#@\"")
                        .getBytes(UTF_8),
                Map.of("BOTH", "given"),
                Map.of("P", awkward, "BOTH", "environment"));

        assertThat(firstSource(file).values())
                .containsExactly(awkward, "<" + awkward + ">", "given", "x:y", "db_given", "${P}", null, "p$ss#@");
    }

    @ParameterizedTest
    @ValueSource(strings = {"007", "1.10", "1e+5", "12345678901234567890123", "true"})
    void anUnquotedValueKeepsItsOwnCharacters(String text) throws IOException {
        assertThat(((Setting.Scalar) read(withOption("password = " + text))
                                .sources()
                                .get(0)
                                .block()
                                .entries()
                                .get(0)
                                .value())
                        .text())
                .isEqualTo(text);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            password = sec#ret          | holds #, which would start a comment
            password = #secret          | has no value
            password = sec@ret          | a character that HOCON reserves
            password = sec$ret          | a character that HOCON reserves
            password = sec,ret          | If a value holds a comma
            password = 'secret'         | single quotes
            password = “secret”         | curly quote
            password = "sec"ret"        | a double quote on this line is never closed
            password = "sec\\qret"      | a backslash that starts no escape
            password = sec[ret]         | not valid HOCON
            password "secret"           | not of the form name = value
            url = mysql//secret         | holds //
            tables = [a, b              | the [ on this line is never closed
            ```hocon                    | a Markdown code fence
            include "other.conf"        | cannot include another
            password = ${PASSWORD}      | the variable ${PASSWORD} is not set
            """)
    void aSlipIsNamedByItsLineAndNeverQuoted(String line, String cause) {
        assertThatThrownBy(() -> read(withOption(line)))
                .isInstanceOf(JobException.class)
                .hasMessageContaining("job.conf:2: ")
                .hasMessageContaining(cause)
                .message()
                .doesNotContainPattern("\\bsec|ret\\b");
    }

    @Test
    void whatIsNotAJobIsRefusedWithItsPlace() {
        assertThatThrownBy(() -> read("sink { B {} }\nsource { A {\n}"))
                .hasMessageContaining("job.conf:2: the { on this line is never closed");
        assertThatThrownBy(() -> read("sink { B {} }\nsorce { A {} }"))
                .hasMessageContaining("job.conf:2: a job has no section \"sorce\". Did you mean \"source\"?");
        assertThatThrownBy(() -> read("")).hasMessageContaining("the job has no source");
        assertThatThrownBy(() -> read(CLEAN.getBytes(StandardCharsets.ISO_8859_1), Map.of(), Map.of()))
                .hasMessageContaining("job.conf:4: this line is not UTF-8");
        assertThatThrownBy(() -> read("sink { B {} }".getBytes(StandardCharsets.UTF_16LE), Map.of(), Map.of()))
                .hasMessageContainingAll("job.conf:1: ", "no byte order mark");
        assertThatThrownBy(() -> read(CLEAN + "\032")).hasMessageContainingAll("job.conf:9: ", "Ctrl-Z");
        assertThatThrownBy(() -> read("a = " + "[".repeat(100_000))).hasMessageContaining("more than 64 deep");
        assertThatThrownBy(() -> read("#".repeat(JobText.MAX_BYTES + 1))).hasMessageContaining("larger than 4 MiB");
    }

    @Test
    void aMutatedFileIsReadOrRefusedAndNeverCrashesTheReader() throws IOException {
        Random random = new Random(1);
        String alphabet = "{}[]\"\\$:=,#/\n.+'a1 ";
        int refused = 0;
        for (int round = 0; round < 2000; round++) {
            StringBuilder text = new StringBuilder(CLEAN);
            for (int edit = random.nextInt(3); edit >= 0; edit--) {
                int at = random.nextInt(text.length());
                text.replace(
                        at, at + random.nextInt(3), String.valueOf(alphabet.charAt(random.nextInt(alphabet.length()))));
            }
            try {
                firstSource(read(text.toString()));
            } catch (JobException e) {
                assertThat(e).hasMessageContaining("job.conf:");
                refused++;
            }
        }
        assertThat(refused).isBetween(1, 1999);
    }
}
