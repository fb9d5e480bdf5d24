package rhumb.spi.verify;

/** A column in which a target's row differs from its source's, with both values as a message shows them. */
public record ColumnDifference(String column, String expected, String found) {}
