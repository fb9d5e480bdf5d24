package rhumb.spi.option;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rhumb.core.Internal;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Key;
import rhumb.spi.error.Faults;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Location;
import rhumb.spi.error.Spelling;

/** The {@code ${name}} in a sink's options that are filled for each table. */
@Internal
public final class Placeholders {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^}:]+)(?::([^}]*))?}");
    private static final Map<String, Function<CatalogTable, List<String>>> PER_TABLE = Map.of(
            "database_name", table -> unlessEmpty(table.name().database()),
            "schema_name", table -> unlessEmpty(table.name().schema()),
            "table_name", table -> List.of(table.name().table()),
            "table_full_name", table -> List.of(table.name().toString()),
            "primary_key", CatalogTable::primaryKeyColumns,
            "unique_key",
                    table -> table.keys().stream()
                            .filter(key -> key.kind() == Key.Kind.UNIQUE_KEY)
                            .flatMap(key -> key.columns().stream())
                            .distinct()
                            .toList(),
            "field_names", CatalogTable::columnNames);

    private Placeholders() {}

    public static boolean isPerTable(String name) {
        return PER_TABLE.containsKey(name);
    }

    /** The refusal of a variable that nothing fills. */
    public static JobException unset(String name, Location location) {
        if (name.startsWith("secret:")) {
            return new JobException(location, "${" + name + "} cannot be read.");
        }
        return new JobException(
                location,
                "the variable ${" + name + "} is not set."
                        + (isPerTable(name)
                                ? " It is filled for each table only in a sink's options, such as index, topic or table. To get a table's name into a column, use the Metadata transform."
                                : Spelling.didYouMean(name, PER_TABLE.keySet()))
                        + "\n  Pass -i " + name + "=VALUE, set it in the environment, or give it a default: ${" + name
                        + ":VALUE}");
    }

    /** Refuses what could never be filled, and says whether the setting is whole already. */
    static boolean check(Option<?> option, Setting setting) {
        List<Setting.Scalar> open =
                scalars(setting).filter(scalar -> !scalar.unfilled().isEmpty()).toList();
        Faults faults = new Faults();
        for (Setting.Scalar scalar : open) {
            for (String name : new TreeSet<>(scalar.unfilled())) {
                if (!isPerTable(name) && !option.traits().contains(Option.Trait.PER_ROW)) {
                    faults.add(unset(name, scalar.location()));
                }
            }
        }
        faults.throwIfAny();
        return open.isEmpty();
    }

    static Setting fill(Setting setting, CatalogTable table) {
        if (setting instanceof Setting.Scalar scalar && !scalar.unfilled().isEmpty()) {
            return fillText(scalar, table);
        } else if (setting instanceof Setting.Items list) {
            return new Setting.Items(
                    list.items().stream().flatMap(item -> fillItem(item, table)).toList(), list.location());
        } else if (setting instanceof Setting.Block block) {
            return new Setting.Block(
                    block.entries().stream()
                            .map(entry -> new Setting.Entry(entry.key(), fill(entry.value(), table)))
                            .toList(),
                    block.location());
        }
        return setting;
    }

    /** An item that is one placeholder becomes an item for each of its values. */
    private static Stream<Setting> fillItem(Setting item, CatalogTable table) {
        if (item instanceof Setting.Scalar scalar) {
            Matcher whole = PLACEHOLDER.matcher(scalar.text());
            if (whole.matches() && isOpen(whole, scalar)) {
                return values(whole, scalar, table).stream().map(value -> Setting.Scalar.of(value, scalar.location()));
            }
        }
        return Stream.of(fill(item, table));
    }

    private static Setting fillText(Setting.Scalar scalar, CatalogTable table) {
        String text = PLACEHOLDER
                .matcher(scalar.text())
                .replaceAll(match -> Matcher.quoteReplacement(
                        isOpen(match, scalar) ? String.join(",", values(match, scalar, table)) : match.group()));
        Set<String> left =
                scalar.unfilled().stream().filter(name -> !isPerTable(name)).collect(Collectors.toSet());
        return new Setting.Scalar(text, scalar.form(), left, scalar.location());
    }

    private static boolean isOpen(MatchResult match, Setting.Scalar scalar) {
        return scalar.unfilled().contains(match.group(1)) && isPerTable(match.group(1));
    }

    private static List<String> values(MatchResult match, Setting.Scalar scalar, CatalogTable table) {
        String name = match.group(1);
        List<String> values = requireNonNull(PER_TABLE.get(name)).apply(table);
        if (values.isEmpty() && match.group(2) == null) {
            throw new JobException(
                    scalar.location(),
                    "cannot fill ${" + name + "} for table " + table.id() + ", which has none."
                            + "\n  Give it a default: ${" + name + ":VALUE}");
        }
        return values.isEmpty() ? List.of(match.group(2)) : values;
    }

    static Stream<Setting.Scalar> scalars(Setting setting) {
        if (setting instanceof Setting.Items list) {
            return list.items().stream().flatMap(Placeholders::scalars);
        } else if (setting instanceof Setting.Block block) {
            return block.entries().stream().flatMap(entry -> scalars(entry.value()));
        }
        return setting instanceof Setting.Scalar scalar ? Stream.of(scalar) : Stream.empty();
    }

    private static List<String> unlessEmpty(String name) {
        return name.isEmpty() ? List.of() : List.of(name);
    }
}
