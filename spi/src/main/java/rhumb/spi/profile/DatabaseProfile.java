package rhumb.spi.profile;

import java.util.List;
import java.util.Map;
import java.util.Set;
import rhumb.core.geometry.Box;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;

/**
 * What a database's tables declare, and what their values show where the declaration leaves it open.
 *
 * @param unreadable the tables that no job could read, each with the reason and its remedy
 */
public record DatabaseProfile(String name, List<Table> tables, Map<TableId, String> unreadable) {
    /**
     * One table, as a source would produce it.
     *
     * @param partial whether the table has more rows than were looked at
     * @param numbers the columns that hold numbers although their type does not say so: a BOOLEAN with more than 0 and 1,
     *     or a STRING that the database has as a number with no precision
     * @param shapes for each spatial column whose declaration does not keep its values on the globe: SRID 0 or none, and in some databases 4326
     * @param keyCandidate for a table with no primary key, a unique key that allows null and holds none
     */
    public record Table(
            CatalogTable table,
            boolean partial,
            List<String> numbers,
            Map<String, Shapes> shapes,
            List<String> keyCandidate) {}

    /**
     * What a spatial column holds.
     *
     * @param srids those of the column's values
     * @param coordinates by SRID, those of the values that may be in degrees and that the database has not checked
     * @param flat whether no value has Z or M
     */
    public record Shapes(Set<Long> srids, Map<Long, Coordinates> coordinates, boolean flat) {}

    /**
     * Where some shapes lie.
     *
     * @param offGlobe with x as the longitude
     * @param offIfSwapped with x as the latitude
     */
    public record Coordinates(long count, Box extent, Strays offGlobe, Strays offIfSwapped) {}

    /** A count of rows, with the keys of the first few. Each part of a key is spelled as {@code id=7}. */
    public record Strays(long count, List<List<String>> keys) {}
}
