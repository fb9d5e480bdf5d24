package rhumb.spi.option;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.Key;
import rhumb.core.table.TableId;
import rhumb.core.type.BasicType;
import rhumb.spi.JobMode;
import rhumb.spi.error.Location;

class OptionsTest {
    private static final Option<String> URL =
            Option.of("url", OptionType.TEXT, "The URL.").alsoSpelled("base-url");
    private static final Option<Integer> PIN =
            Option.of("auth.pin", OptionType.integerFrom(1), "The PIN.").secret();
    private static final Option<JobMode> MODE =
            Option.of("mode", OptionType.oneOf(JobMode.class), "The mode.").withDefault(JobMode.BATCH);
    private static final Option<Map<String, String>> CLIENT =
            Option.of("client.config", OptionType.PROPERTIES, "Settings.");
    private static final Option<String> INDEX =
            Option.of("index", OptionType.TEXT, "The index.").perRow();
    private static final Option<List<String>> KEYS = Option.of("keys", OptionType.TEXTS, "The keys.");
    private static final OptionSet ALL = OptionSet.of(URL, PIN, MODE, CLIENT, INDEX, KEYS)
            .refusing("vectors", "Leave it out.")
            .ignoring("pool.size")
            .refusingUnless("exact", "true", "It always is.");
    private static final Location HERE = new Location("job.conf", 7);

    private static Setting.Block block(Object... keysAndValues) {
        List<Setting.Entry> entries = new ArrayList<>();
        for (int index = 0; index < keysAndValues.length; index += 2) {
            Object value = keysAndValues[index + 1];
            entries.add(new Setting.Entry(
                    (String) keysAndValues[index],
                    value instanceof Setting setting ? setting : Setting.Scalar.of((String) value, HERE)));
        }
        return new Setting.Block(entries, HERE);
    }

    private static Options options(Object... keysAndValues) {
        return Options.of("Sink", block(keysAndValues), ALL);
    }

    private static Setting open(String text, String... names) {
        return new Setting.Scalar(text, Setting.Scalar.Form.STRING, Set.of(names), HERE);
    }

    @Test
    void oldSpellingsNestedKeysAndAnyLetterCaseAllWork() {
        Options options = options(
                "base-url",
                "u",
                "auth",
                block("pin", " 12 "),
                "mode",
                "Streaming",
                "client.config.a.b",
                "1",
                "client.config",
                block("c", block("d", "2")));

        assertThat(List.of(options.get(URL), options.get(PIN), options.get(MODE), options.get(CLIENT)))
                .containsExactly("u", 12, JobMode.STREAMING, Map.of("a.b", "1", "c.d", "2"));
    }

    @Test
    void aFaultNamesItsLineAndNoSecret() {
        assertThatThrownBy(() -> options("base_url", "u"))
                .hasMessage("job.conf:7: Sink has no option \"base_url\". Did you mean \"base-url\"?");
        assertThatThrownBy(() -> options("mode", "fast"))
                .hasMessage("job.conf:7: option \"mode\" of Sink must be one of BATCH, STREAMING, not \"fast\".");
        assertThatThrownBy(() -> options("auth.pin", "hunter2"))
                .hasMessage("job.conf:7: option \"auth.pin\" of Sink must be a whole number from 1.");
        assertThatThrownBy(() -> options("vectors", "x"))
                .hasMessageContaining("ignoring it would change the result.\n  Leave it out.");
        assertThatThrownBy(() -> options().get(URL))
                .hasMessage("job.conf:7: Sink needs the option \"url\".\n  The URL.");
        assertThatThrownBy(() -> options("url", open("${HOST}", "HOST")))
                .hasMessageContaining("job.conf:7: the variable ${HOST} is not set.");
    }

    @Test
    void anOptionThatIsNotKnownPassesOnlyWhereItIsDeclaredHarmless() {
        assertThat(options("pool", block("size", "3"), "exact", "TRUE").has(URL))
                .isFalse();
        assertThatThrownBy(() -> options("pool", block("colour", "3")))
                .hasMessageContaining("no option \"pool.colour\".\n  Remove it. The options are url, auth.pin,");
        assertThatThrownBy(() -> options("exact", "false")).hasMessageEndingWith("It always is.");
        assertThatThrownBy(() -> options("vectors.size", "3")).hasMessageEndingWith("Leave it out.");
    }

    @Test
    void placeholdersAreFilledForEachTableAndColumnsAreLeft() {
        CatalogTable table = new CatalogTable(
                "",
                TableId.of("shop", "a$1"),
                List.of(Column.of("x", BasicType.INT), Column.of("y", BasicType.INT)),
                List.of(Key.primary(List.of("y", "x"))),
                null);
        Options options = options(
                        "index",
                        open(
                                "${database_name}-${schema_name:none}-${table_name}-${x}",
                                "database_name",
                                "schema_name",
                                "table_name",
                                "x"),
                        "keys",
                        new Setting.Items(List.of(open("${primary_key}", "primary_key")), HERE),
                        "url",
                        "${table_name}")
                .forTable(table);

        assertThat(options.get(INDEX)).isEqualTo("shop-none-a$1-${x}");
        assertThat(options.get(KEYS)).containsExactly("y", "x");
        assertThat(options.get(URL)).as("text that a variable gave").isEqualTo("${table_name}");
    }
}
