package rhumb.spi.verify;

/**
 * A column in which a target's row differs from its source's, with both values as a message shows them.
 *
 * @param column its name, or in an ARRAY or a ROW the first path that differs: {@code stock[3].store.name}
 */
public record ColumnDifference(String column, String expected, String found) {}
