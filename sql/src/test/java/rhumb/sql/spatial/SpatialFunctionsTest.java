package rhumb.sql.spatial;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.WellKnownText;
import rhumb.spi.error.JobException;
import rhumb.sql.query.QueryResult;
import rhumb.sql.query.QuerySession;
import rhumb.sql.query.Skipping;
import rhumb.sql.type.ValueType;

/** In these cases M'...' stands for a GEOMETRY(0) from that WKT, and G'...' for a GEOGRAPHY(4326). */
class SpatialFunctionsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ST_Point(3, 4)                                       | GEOMETRY(0)     | POINT (3 4)
            ST_Point(3, 4.5, 4000 + 326)                         | GEOMETRY(4326)  | POINT (3 4.5)
            ST_Point(3, 4, srid)                                 | GEOMETRY(ANY)   | POINT (3 4)
            ST_Point(3, NULL)                                    | GEOMETRY(0)     | null
            ST_GeomFromWKB(ST_AsBinary(M'POINT ZM (1 2 3 4)'), 3857) | GEOMETRY(3857) | POINT ZM (1 2 3 4)
            ST_GeogFromWKB(ST_AsBinary(M'POINT (1 2)'))          | GEOGRAPHY(4326) | POINT (1 2)
            ST_GeogFromWKB(ST_AsBinary(M'POINT (1 2)'), srid)    | GEOGRAPHY(ANY)  | POINT (1 2)
            ST_SRID(ST_SetSRID(M'POINT (1 2)', srid))            | BIGINT          | 4326
            ST_SetSRID(G'POINT (1 2)', 4269)                     | GEOGRAPHY(4269) | POINT (1 2)
            ST_Transform(ST_SetSRID(M'POINT ZM (180 0 7 8)', srid), 3857) | GEOMETRY(3857) | POINT ZM (20037508.342789244 0 7 8)
            ST_Transform(ST_SetSRID(M'POINT EMPTY', 3857), 4326) | GEOMETRY(4326)  | POINT EMPTY
            ST_X(G'POINT (1 2)') + 10 * ST_Y(M'POINT (1 2)')     | DOUBLE          | 21.0
            ST_X(M'POINT EMPTY')                                 | DOUBLE          | null
            ST_Z(M'POINT M (1 2 3)')                             | DOUBLE          | null
            ST_M(M'POINT M (1 2 3)') + ST_Z(M'POINT (1 2 5 9)')  | DOUBLE          | 8.0
            ST_Force2D(M'MULTIPOINT ZM ((1 2 3 4))')             | GEOMETRY(0)     | MULTIPOINT ((1 2))
            ST_GeometryType(M'MULTIPOINT Z EMPTY')               | STRING          | MULTIPOINT
            ST_IsEmpty(M'GEOMETRYCOLLECTION (POINT EMPTY)')      | BOOLEAN         | true
            ST_AsText(G'POINT (1 2)')                            | STRING          | POINT (1 2)
            ST_AsGeoJSON(G'POINT (1 2 3)')                       | JSON            | {"type":"Point","coordinates":[1.0,2.0,3.0]}
            ST_GeomFromGeoJSON(ST_AsGeoJSON(ST_Point(1, 2, 3857)), 3857) | GEOMETRY(3857) | POINT (1 2)
            ST_GeogFromGeoJSON('{"type":"Point","coordinates":[1,2]}') | GEOGRAPHY(4326) | POINT (1 2)
            ST_Box2D(M'LINESTRING (170 0, -170 0)').xmin         | DOUBLE          | -170.0
            ST_Box2D(G'LINESTRING (170 0, -170 0)').xmin         | DOUBLE          | 170.0
            ST_Box2D(M'POLYGON EMPTY') IS NULL                   | BOOLEAN         | true
            ST_MakeEnvelope(1, 2, 3, 4, 3857)                    | GEOMETRY(3857)  | POLYGON ((1 2, 3 2, 3 4, 1 4, 1 2))
            ST_BoxesIntersect(G'POINT (-180 1)', ST_MakeEnvelope(170, 0, 180, 2, 4326)) | BOOLEAN | true
            ST_BoxesIntersect(M'POINT (-180 1)', ST_MakeEnvelope(170, 0, 180, 2)) | BOOLEAN | false
            ST_BoxesIntersect(M'POINT EMPTY', M'POINT (1 1)')    | BOOLEAN         | false
            ST_BoxesIntersect(ST_Box2D(G'POINT (-180 1)'), ST_Box2D(G'POINT (180 1)')) | BOOLEAN | true
            ST_BoxesIntersect(ST_Box2D(M'POINT (-180 1)'), ST_Box2D(M'POINT (180 1)')) | BOOLEAN | false
            ST_BoxesIntersect(ST_Point(one, 2), STRUCT(0 AS xmin, 0 AS ymin, one AS xmax, 2.5 AS ymax)) | BOOLEAN | true
            ST_BoxesIntersect(ST_Point(one, 2), NAMED_STRUCT('xmin', 170, 'ymin', 0, 'xmax', -170, 'ymax', 9)) | BOOLEAN | false
            ST_BoxesIntersect(ST_Box2D(M'POINT EMPTY'), NULL)    | BOOLEAN         | null
            ST_BoxesIntersect(NULL, G'POINT (1 1)')              | BOOLEAN         | null
            ST_IsValid(M'POLYGON ((0 0, 2 2, 2 0, 0 2, 0 0))')   | BOOLEAN         | false
            ST_IsValid(M'POLYGON ((0 0, 2 0, 2 2))')             | BOOLEAN         | false
            ST_IsValid(M'POLYGON Z ((0 0 1, 2 0 1, 2 2 1, 0 0 1))') | BOOLEAN      | true
            ST_GeometryType(ST_MakeValid(M'POLYGON ((0 0, 2 2, 2 0, 0 2, 0 0))')) | STRING | MULTIPOLYGON
            ST_IsValid(ST_MakeValid(M'POLYGON ((0 0, 2 0, 2 2))')) | BOOLEAN       | true
            ST_MakeValid(M'POINT M (1 2 3)')                     | GEOMETRY(0)     | POINT M (1 2 3)
            ST_Segmentize(M'LINESTRING ZM (4 0 0 8, 0 0 4 0)', 3) | GEOMETRY(0)    | LINESTRING ZM (4 0 0 8, 2 0 2 4, 0 0 4 0)
            ST_Box2D(ST_Segmentize(G'LINESTRING (-60 50, 60 50)', 5e6)::BINARY::GEOMETRY(4326)).ymax > 67 | BOOLEAN | true
            ST_Simplify(M'LINESTRING ZM (0 0 1 2, 1 0.1 3 4, 2 0 5 6)', 1) | GEOMETRY(0) | LINESTRING ZM (0 0 1 2, 2 0 5 6)
            ST_Simplify(M'MULTILINESTRING M ((0 0 1, 1 0.1 3, 2 0 5))', 1) | GEOMETRY(0) | MULTILINESTRING M ((0 0 1, 2 0 5))
            ST_Centroid(ST_MakeEnvelope(0, 0, 2, 4, 3857))       | GEOMETRY(3857)  | POINT (1 2)
            ST_Intersects(M'LINESTRING (0 0, 2 2)', ST_Point(one, 2)) | BOOLEAN    | false
            ST_Intersects(ST_Point(one, 1), M'GEOMETRYCOLLECTION (LINESTRING (0 0, 2 2))') | BOOLEAN | true
            ST_Intersects(G'LINESTRING (170 0, -170 0)', G'POINT (180 0)') | BOOLEAN | true
            ST_Intersects(G'LINESTRING (170 0, -170 0)', G'POINT (0 0)') | BOOLEAN | false
            ST_Intersects(G'POINT (10 90)', G'POINT (-70 90)')   | BOOLEAN         | true
            ST_Contains(ST_MakeEnvelope(0, 0, one, 2), M'POINT (0.5 1)') | BOOLEAN | true
            ST_Contains(ST_MakeEnvelope(0, 0, one, 2), ST_Point(one, 1)) | BOOLEAN | false
            ST_Contains(G'POLYGON ((0 0, 9 0, 0 9, 0 0))', G'POINT (1 0)') | BOOLEAN | false
            ST_Distance(M'POINT (0 0)', M'POINT (3 4 12)')       | DOUBLE          | 5.0
            ST_Distance(M'POINT (0 0)', M'POINT EMPTY')          | DOUBLE          | null
            ST_Distance(G'POINT (0 0)', G'POINT (0 90)') BETWEEN 10001965.729 AND 10001965.73 | BOOLEAN | true
            """)
    void aFunctionGivesItsTypeAndValue(String expression, String type, String expected) {
        QueryResult result = select(expression);
        Object value = result.rows().get(0).get(0);
        assertThat(value instanceof Geometry shape ? WellKnownText.write(shape) : String.valueOf(value))
                .isEqualTo(expected);
        assertThat(ValueType.of(result.columns().get(0))).hasToString(type);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ST_Point(1, 2, 999999)                               | SRID 999999 is not a known
            ST_SetSRID(G'POINT (1 2)', 3857)                     | a GEOGRAPHY needs a system of longitude and latitude
            ST_GeogFromWKB(ST_AsBinary(M'POINT (1 2)'), srid - 4326) | SRID 0 is not one
            ST_GeomFromWKB(X'0101')                              | the WKB cannot be read
            G'POINT (52 113)'                                    | is not on the globe
            ST_GeomFromGeoJSON(ST_AsGeoJSON(ST_Point(1, 2, 3857))) | crs is "EPSG:3857", not SRID 4326
            ST_GeomFromGeoJSON('{')                              | not JSON
            ST_AsGeoJSON(M'POINT M (1 2 3)')                     | M values
            ST_X(M'LINESTRING (0 0, 1 1)')                       | is a LINESTRING
            ST_Transform(ST_Point(one, 2), 4326)                 | ST_SetSRID
            ST_Transform(ST_Point(one, 40, 4267), 4326)          | from NAD27 to WGS 84, which needs a grid
            ST_Transform(ST_Point(one, 40, 4326), 4807)          | known to misplace it
            ST_Transform(ST_Point(one, 40, 4326), 4978)          | geocentric
            ST_Transform(ST_Point(one, 90, 4326), 3857)          | has no place
            ST_Transform(ST_Point(one, 100, 4326), 32631)        | has no place
            ST_Transform(ST_Point(100, 0, 4326), 32631)          | has no place
            ST_MakeEnvelope(170, 0, -170, 1)                     | xmin <= xmax
            ST_BoxesIntersect(ST_Point(one, 2), G'POINT (1 2)')  | these are GEOMETRY(0) and GEOGRAPHY(4326). ST_Transform
            ST_Intersects(ST_Point(1, 2, srid), ST_Point(7, 8, 3857)) | SRIDs 4326 and 3857
            ST_Distance(ST_Point(1, 2, srid), ST_Point(7, 8))    | SRIDs 4326 and 0
            ST_Distance(ST_Point(1, 2, 4326), G'POINT (1 2)')    | edges run alike
            ST_Distance(G'LINESTRING (-180 5, 180 5)', G'POINT (1 2)') | no one shortest way
            ST_Contains(G'POLYGON ((0 0, 9 0, 0 9, 0 0))', G'LINESTRING (1 1, 2 2)') | polygons and then points
            ST_Intersects(M'POLYGON ((0 0, 2 0, 2 2))', M'POINT (1 0)') | ST_MakeValid
            ST_IsValid(G'POINT (1 2)')                           | computes on a plane
            ST_MakeValid(G'POINT (1 2)')                         | computes on a plane
            ST_Simplify(G'POINT (1 2)', 1)                       | computes on a plane
            ST_Centroid(G'POINT (1 2)')                          | value::BINARY::GEOMETRY(4326)
            ST_Centroid(M'POINT (1 2 3)')                        | ST_Force2D
            ST_MakeValid(M'POLYGON Z ((0 0 1, 2 0 1, 2 2 1))')   | ST_Force2D
            ST_Simplify(M'POINT (1 2)', -1)                      | must be 0 or more
            ST_Segmentize(M'POINT (1 2)', 0)                     | must be above 0
            ST_Segmentize(M'LINESTRING (0 0, 1 1)', 1e-12)       | Allow longer ones
            """)
    void whatCannotBeRightIsRefusedAtItsPlace(String expression, String message) {
        assertThatThrownBy(() -> select(expression))
                .isInstanceOf(JobException.class)
                .hasMessageContainingAll(message, "^");
    }

    private static QueryResult select(String expression) {
        String spelled = expression
                .replaceAll("\\bM('[^']*')", "ST_GeomFromText($1)")
                .replaceAll("\\bG('[^']*')", "ST_GeogFromText($1)");
        try (QuerySession session = new QuerySession(null, Skipping.ON)) {
            return session.query("SELECT " + spelled + " FROM (SELECT 1 AS one, 4326 AS srid) t");
        }
    }
}
