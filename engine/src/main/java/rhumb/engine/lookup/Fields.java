package rhumb.engine.lookup;

import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Spelling;
import rhumb.spi.option.Option;
import rhumb.spi.option.Options;

/** Reads {@code join.fields}. */
record Fields(Options options, CatalogTable facts, CatalogTable dimension) {
    private static final Pattern FIELD =
            Pattern.compile("(fact|dimension)\\.(.+)", Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
    private static final Pattern RENAMED = Pattern.compile("(.*\\S)\\s+as\\s+(.+)", Pattern.CASE_INSENSITIVE);

    /** A column of the result, and the input's column that fills it. */
    record Field(boolean fromDimension, Column source, String name) implements Serializable {
        /** A miss leaves the dimension's columns null, and their defaults mean nothing in the result. */
        Column column() {
            return fromDimension
                    ? new Column(
                            name,
                            source.type(),
                            true,
                            source.length(),
                            source.scale(),
                            null,
                            source.comment(),
                            source.options())
                    : source.withName(name);
        }
    }

    List<Field> read() {
        List<Field> fields = options.find(LookupOptions.FIELDS)
                .map(texts -> texts.stream().flatMap(this::parse))
                .orElseGet(() -> Stream.concat(
                        all(false),
                        all(true).filter(field -> !dimension.primaryKeyColumns().contains(field.name()))))
                .toList();
        if (fields.isEmpty()) {
            throw refusal("join.fields names no column.\n  List some, or remove it to get all.");
        }
        Set<String> names = new HashSet<>();
        for (Field field : fields) {
            if (!names.add(field.name())) {
                throw refusal("the lookup's result has two columns named \"" + field.name()
                        + "\".\n  Rename one in join.fields: \"dimension." + field.name() + " as NEW_NAME\"");
            }
        }
        return fields;
    }

    private Stream<Field> parse(String text) {
        Matcher field = FIELD.matcher(text.strip());
        if (!field.matches()) {
            throw refusal("cannot tell which input \"" + text + "\" is of.\n  Write fact.NAME or dimension.NAME.");
        }
        boolean fromDimension = field.group(1).equalsIgnoreCase(Side.DIMENSION);
        CatalogTable table = fromDimension ? dimension : facts;
        String rest = field.group(2);
        if (rest.equals("*")) {
            return all(fromDimension);
        }
        Matcher renamed = RENAMED.matcher(rest);
        boolean renames = table.column(unquoted(rest)).isEmpty() && renamed.matches();
        Column source = column(table, unquoted(renames ? renamed.group(1) : rest), options, LookupOptions.FIELDS);
        return Stream.of(new Field(fromDimension, source, renames ? unquoted(renamed.group(2)) : source.name()));
    }

    private Stream<Field> all(boolean fromDimension) {
        return (fromDimension ? dimension : facts)
                .columns().stream().map(column -> new Field(fromDimension, column, column.name()));
    }

    private static String unquoted(String name) {
        return name.replaceFirst("^`([^`]+)`$", "$1");
    }

    /** The column that an option names. */
    static Column column(CatalogTable table, String name, Options options, Option<?> option) {
        return table.column(name)
                .orElseThrow(() -> options.refusal(
                        option,
                        option.name() + " names \"" + name + "\", which is not a column of " + table.id() + "."
                                + Spelling.didYouMean(name, table.columnNames()) + "\n  Its columns are "
                                + String.join(", ", table.columnNames()) + "."));
    }

    private JobException refusal(String message) {
        return options.refusal(LookupOptions.FIELDS, message);
    }
}
