package rhumb.connector.elasticsearch.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rhumb.connector.elasticsearch.mapping.IndexState;
import rhumb.core.event.Row;
import rhumb.core.event.Values;
import rhumb.core.json.JsonValues;
import rhumb.core.table.CatalogTable;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.error.Spelling;
import rhumb.spi.option.Options;

/** The {@code index} option for one table: a fixed name, or one with parts from each row. */
public final class IndexName {
    private static final Pattern COLUMN = Pattern.compile("\\$\\{([^}:]+)(?::([^}]*))?}");
    private static final Pattern FORBIDDEN = Pattern.compile("[\\\\/*?\"<>| ,#:\\p{Cntrl}]|^[-_+]|^\\.{0,2}$");
    private static final int MOST_BYTES = 255;

    /** One {@code ${column:fallback}}, with the text before it. */
    private record Part(
            String before, String column, @Nullable String fallback, int position, Function<Object, String> text) {
        String of(Row row) {
            Object value = row.get(position);
            if (value != null) {
                return text.apply(value);
            } else if (fallback == null) {
                throw new RefusedValueException("column \"" + column + "\" is null, and the index's name needs it");
            }
            return fallback;
        }
    }

    private final String template;
    private final List<Part> parts = new ArrayList<>();
    private final String end;

    /** The options are those for the table. */
    IndexName(Options options, CatalogTable table) {
        template = options.find(SinkOptions.TABLE_INDEXES)
                .map(indexes -> indexes.get(table.id().toString()))
                .orElseGet(() -> options.get(SinkOptions.INDEX));
        int done = 0;
        for (Matcher found = COLUMN.matcher(template); found.find(); done = found.end()) {
            String name = found.group(1);
            int position = table.columnNames().indexOf(name);
            if (position < 0) {
                throw options.refusal(
                        SinkOptions.INDEX,
                        "${" + name + "} in index is neither a variable nor a column of " + table.id() + "."
                                + Spelling.didYouMean(name, table.columnNames()) + "\n  For a variable, pass -i " + name
                                + "=VALUE or set it in the environment.");
            }
            Function<Object, String> text =
                    JsonValues.textOf(table.columns().get(position).type());
            parts.add(new Part(template.substring(done, found.start()), name, found.group(2), position, text));
        }
        end = template.substring(done);
    }

    /** Why no index can have the name, whatever the rows hold. */
    public Optional<String> fault() {
        return faultOf(COLUMN.matcher(template).replaceAll("x"));
    }

    private static Optional<String> faultOf(String name) {
        return FORBIDDEN.matcher(name).find() || name.getBytes(UTF_8).length > MOST_BYTES
                ? Optional.of("no index can be named " + Values.describe(name) + ". A name has 1 to " + MOST_BYTES
                        + " bytes, no space or any of \\ / * ? \" < > | , # : and does not start with - _ +")
                : Optional.empty();
    }

    public static void check(String name) {
        faultOf(name).ifPresent(fault -> {
            throw new RefusedValueException(fault);
        });
    }

    public boolean dependsOnRow() {
        return !parts.isEmpty();
    }

    public List<String> columns() {
        return parts.stream().map(Part::column).toList();
    }

    /** Whether the index has a field for each column that no row of it could have left null. */
    public boolean hasItsFieldsIn(IndexState index) {
        return parts.stream()
                .allMatch(part ->
                        part.fallback() != null || !index.field(part.column()).isMissingNode());
    }

    /** Matches every index that a row could name. */
    public String pattern() {
        return filled(part -> "*");
    }

    /** Throws a {@link RefusedValueException} where the row's values make no name. */
    public String of(Row row) {
        return filled(part -> part.of(row));
    }

    public String of(JsonNode document) {
        return filled(part -> document.path(part.column()).asText(Objects.requireNonNullElse(part.fallback(), "")));
    }

    /** The name, or the template where it depends on the row. */
    @Override
    public String toString() {
        return dependsOnRow() ? template : template.toLowerCase(Locale.ROOT);
    }

    private String filled(Function<Part, String> text) {
        StringBuilder name = new StringBuilder();
        parts.forEach(part -> name.append(part.before()).append(text.apply(part)));
        return name.append(end).toString().toLowerCase(Locale.ROOT);
    }
}
