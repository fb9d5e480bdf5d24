package rhumb.cli.map;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.SpatialReferences;
import rhumb.core.geometry.WkbReader;
import rhumb.core.type.Edges;
import rhumb.servers.SqlScript;

/** The map's background: the borders that the demo loads, read from the same file. */
final class Countries {
    private static final Pattern ROW = Pattern.compile("(?m)^\\(\\d+,'(.*)',X'(\\p{XDigit}+)'\\)[,;]$");
    private static final int SRID_DIGITS = 8;
    private static final double STEPS_IN_A_DEGREE = 100;

    private Countries() {}

    static ArrayNode json() {
        String script = SqlScript.world().text();
        Matcher row = ROW.matcher(script).region(0, script.indexOf("CREATE TABLE cities"));
        ArrayNode countries = JsonNodeFactory.instance.arrayNode();
        while (row.find()) {
            Geometry border = new Geometry(
                    SpatialReferences.WGS84,
                    HexFormat.of().parseHex(row.group(2).substring(SRID_DIGITS)));
            countries.add(new Drawing(WkbReader.read(border), Edges.BY_SRID, STEPS_IN_A_DEGREE)
                    .json()
                    .put("name", row.group(1).replace("''", "'")));
        }
        return countries;
    }
}
