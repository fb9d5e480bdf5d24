package rhumb.engine.secret;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rhumb.engine.jobfile.JobFile;
import rhumb.engine.jobfile.Variables;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Options;

class ShippingTest {
    private static final Option<String> LOGIN =
            Option.of("login", OptionType.TEXT, "").secret();
    private static final OptionSet KNOWN = OptionSet.of(
            LOGIN,
            Option.of("url", OptionType.TEXT, "").secret(),
            Option.of("config", OptionType.PROPERTIES, "").secret());

    @TempDir
    Path folder;

    @Test
    void anOptionsTextGetsTheReadersOwnSecretAlsoWhenItIsPassedOn() throws Exception {
        Options options = withSecret("first-secret");
        Shipped<List<String>> received =
                InstantiationUtil.clone(new Shipping(List.of(options)).of(List.of(options.get(LOGIN), "plain")));
        save("second".getBytes(UTF_8));

        assertThat(received.get()).containsExactly("user:second;", "plain");
        assertThat(new String(InstantiationUtil.serializeObject(received), ISO_8859_1))
                .contains("plain")
                .doesNotContain("first-secret", "second");
    }

    @Test
    void aTextThatHoldsTheSecretByChanceNeverChanges() throws Exception {
        Shipped<List<String>> sent = new Shipping(List.of(withSecret("e"))).of(List.of("cities", "streets"));
        assertThat(InstantiationUtil.clone(sent).get()).containsExactly("cities", "streets");

        save("o".getBytes(UTF_8));
        assertThatThrownBy(InstantiationUtil.clone(sent)::get)
                .hasMessageContaining("differs from where the job was submitted");
    }

    @Test
    void aFileGivesItsSecretHoweverItWasSavedOrIsRefusedWithItsLine() throws IOException {
        for (byte[] saved : List.of(
                "sésame".getBytes(UTF_8), "\uFEFFsésame\r\n \r\n".getBytes(UTF_8), "sésame\n".getBytes(UTF_16))) {
            assertThat(options("login = \"${secret:file:" + save(saved) + "}\"").get(LOGIN))
                    .isEqualTo("sésame");
        }
        for (byte[] saved : List.of("sésame".getBytes(ISO_8859_1), "sesame".getBytes(UTF_16LE))) {
            assertThatThrownBy(() -> options("login = ${secret:file:" + save(saved) + "}"))
                    .hasMessageContainingAll("job.conf:1", "not UTF-8");
        }
        assertThatThrownBy(() -> options("login = ${secret:file:" + save(new byte[2 << 20]) + "}"))
                .hasMessageContaining("1 MiB");
        assertThatThrownBy(() -> options("login = ${secret:file:" + folder.resolve("none") + "}"))
                .hasMessageContaining("does not exist");
        assertThatThrownBy(() -> withSecret("sésame \n")).hasMessageContaining("ends in a space");
        assertThatThrownBy(() -> withSecret("\n")).hasMessageContaining("is empty");
        assertThatThrownBy(() -> options("login = ${secret:env:NONE}"))
                .hasMessageContaining("NONE is not in the environment");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            login = x                                                 | 1
            login = ""                                                | 0
            url = "jdbc:mysql://db:3306/shop?sslMode=REQUIRED"        | 0
            url = "jdbc:mysql://db/shop?user=a&password=b"            | 1
            url = "jdbc:mysql://a:b@db/shop"                          | 1
            config { linger.ms = 5, ssl.keystore.location = k }       | 0
            config { ssl { key.password = a }, token = b }            | 2
            config { s3.secret-access-key = a }                       | 1
            config { sasl.jaas.config = "Login required password=a;" } | 1
            """)
    void credentialsAreToldFromTheRestOfASecretOption(String written, int count) throws IOException {
        assertThat(options(written).credentials()).hasSize(count);
    }

    private Options withSecret(String secret) throws IOException {
        return options("login = \"user:${secret:file:" + save(secret.getBytes(UTF_8)) + "};\"");
    }

    private Path save(byte[] secret) throws IOException {
        return Files.write(folder.resolve("secret"), secret);
    }

    private Options options(String written) throws IOException {
        Path file = Files.writeString(
                folder.resolve("job.conf"), "source { Some { " + written + " } }\nsink { Console {} }");
        return Options.of(
                "Some",
                JobFile.read(file, new Variables(Map.of(), Map.of()))
                        .sources()
                        .get(0)
                        .block(),
                KNOWN);
    }
}
