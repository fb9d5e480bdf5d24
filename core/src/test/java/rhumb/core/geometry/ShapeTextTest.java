package rhumb.core.geometry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rhumb.core.json.GeoJsonReader;
import rhumb.core.json.JsonBuffer;
import rhumb.core.json.JsonReaders;

class ShapeTextTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "POINT (1 -0)",
                "POINT EMPTY",
                "POINT Z EMPTY",
                "POINT ZM (20037508.342789244 0.0001 1.0E-300 NaN)",
                "LINESTRING M (1 2 3, 4 5 6)",
                "LINESTRING EMPTY",
                "POLYGON ((0 0, 4 0, 0 4, 0 0), (1 1, 2 1, 1 2, 1 1))",
                "MULTIPOINT ((1 2), EMPTY)",
                "MULTILINESTRING (EMPTY, (1 2, 3 4))",
                "MULTIPOLYGON Z (((0 0 1, 4 0 1, 0 4 1, 0 0 1)), EMPTY)",
                "GEOMETRYCOLLECTION (GEOMETRYCOLLECTION EMPTY, MULTIPOINT ((1 2)), POLYGON EMPTY)"
            })
    void textComesBackAsItWasWritten(String text) {
        assertThat(WellKnownText.write(WellKnownText.read(text))).isEqualTo(text);
    }

    @Test
    void looserSpellingsGiveTheSameBytes() {
        assertThat(WellKnownText.read(" point( 3  4.0 )\n"))
                .asHexString()
                .isEqualTo("010100000000000000000008400000000000001040");
        assertThat(WellKnownText.read("MultiPoint(1 2 3,4 5 6)"))
                .isEqualTo(WellKnownText.read("MULTIPOINTZ ((1 2 3), (4 5 6))"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POINT (1)                  | a number at character 9
            POINT (1 2f)               | a number at character 10
            POINT (1 1e999)            | a number at character 10
            POINT (1 2) x              | the end at character 13
            POINT Z (1 2)              | a number at character 13
            LINESTRING (1 2, 3 4 5)    | ")" at character 22
            LINESTRING (1 2            | where it ends
            CIRCLE (1 2)               | a kind of shape
            """)
    void badTextIsRefusedAtItsPlace(String text, String message) {
        assertThatThrownBy(() -> WellKnownText.read(text)).hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POINT Z (1 2 3)                  | {"type":"Point","coordinates":[1.0,2.0,3.0]}
            POINT EMPTY                      | {"type":"Point","coordinates":[]}
            MULTIPOINT ((1 2), (3 4))        | {"type":"MultiPoint","coordinates":[[1.0,2.0],[3.0,4.0]]}
            MULTIPOLYGON (((0 0, 1 0, 0 0))) | {"type":"MultiPolygon","coordinates":[[[[0.0,0.0],[1.0,0.0],[0.0,0.0]]]]}
            GEOMETRYCOLLECTION (LINESTRING (1 2, 3 4)) | {"type":"GeometryCollection","geometries":[{"type":"LineString","coordinates":[[1.0,2.0],[3.0,4.0]]}]}
            """)
    void geoJsonGoesThereAndBack(String text, String json) throws IOException {
        assertThat(geoJson(text)).isEqualTo(json);
        assertThat(wkb(json)).isEqualTo(WellKnownText.read(text));
    }

    @Test
    void geoJsonRefusesWhatItCannotHold() throws IOException {
        assertThatThrownBy(() -> geoJson("POINT M (1 2 3)")).hasMessageContaining("M values");
        assertThatThrownBy(() -> geoJson("POINT (1 NaN)")).hasMessageContaining("is NaN");
        String mixed = "{\"type\":\"LineString\",\"coordinates\":[[1,2],[1,2,3]]}";
        assertThatThrownBy(() -> wkb(mixed)).hasMessageContaining("all be two numbers or all three");
    }

    private static byte[] wkb(String geoJson) throws IOException {
        JsonParser json = JsonReaders.parser(geoJson.getBytes(UTF_8), 0);
        json.nextToken();
        return GeoJsonReader.read(json).wkb();
    }

    private static String geoJson(String text) throws IOException {
        JsonBuffer buffer = new JsonBuffer();
        GeoJsonGeometry.writeWithCrs(new Geometry(0, WellKnownText.read(text)), buffer.json());
        return buffer.toString();
    }
}
