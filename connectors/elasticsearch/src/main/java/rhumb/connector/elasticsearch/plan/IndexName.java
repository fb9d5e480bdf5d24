package rhumb.connector.elasticsearch.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import rhumb.connector.elasticsearch.mapping.IndexState;
import rhumb.core.event.Row;
import rhumb.core.event.Values;
import rhumb.core.table.CatalogTable;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.option.Options;

/** The {@code index} option for one table: a fixed name, or one with parts from each row. */
public final class IndexName {
    private static final Pattern FORBIDDEN = Pattern.compile("[\\\\/*?\"<>| ,#:\\p{Cntrl}]|^[-_+]|^\\.{0,2}$");
    private static final int MOST_BYTES = 255;

    private final String text;
    private final RowTemplate template;

    /** The options are those for the table. */
    IndexName(Options options, CatalogTable table) {
        text = options.find(SinkOptions.TABLE_INDEXES)
                .map(indexes -> indexes.get(table.name().toString()))
                .orElseGet(() -> options.get(SinkOptions.INDEX));
        template = new RowTemplate(text, SinkOptions.INDEX, options, table, "the index's name");
    }

    /** Why no index can have the name, whatever the rows hold. */
    public Optional<String> fault() {
        return faultOf(template.filled(part -> "x"));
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
        return !template.parts().isEmpty();
    }

    public List<String> columns() {
        return template.columns();
    }

    /** Whether the index has a field for each column that no row of it could have left null. */
    public boolean hasItsFieldsIn(IndexState index) {
        return template.parts().stream()
                .allMatch(part ->
                        part.fallback() != null || !index.field(part.column()).isMissingNode());
    }

    /** Matches every index that a row could name. */
    public String pattern() {
        return lower(template.filled(part -> "*"));
    }

    /** Throws a {@link RefusedValueException} where the row's values make no name. */
    public String of(Row row) {
        return lower(template.of(row));
    }

    public String of(JsonNode document) {
        return lower(template.filled(
                part -> document.path(part.column()).asText(Objects.requireNonNullElse(part.fallback(), ""))));
    }

    /** The name, or the template where it depends on the row. */
    @Override
    public String toString() {
        return dependsOnRow() ? text : lower(text);
    }

    private static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
