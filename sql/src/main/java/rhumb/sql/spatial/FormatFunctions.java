package rhumb.sql.spatial;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.OptionalLong;
import java.util.function.Function;
import rhumb.core.event.Values;
import rhumb.core.geometry.GeoJsonGeometry;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.SpatialReferences;
import rhumb.core.geometry.WellKnownText;
import rhumb.core.geometry.Wkb;
import rhumb.core.json.GeoJsonReader;
import rhumb.core.json.JsonReaders;
import rhumb.core.json.JsonValues;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.SqlType;
import rhumb.sql.expression.Call;
import rhumb.sql.expression.FunctionTable;
import rhumb.sql.expression.Typed;
import rhumb.sql.type.ValueType;

/** Shapes to and from WKB, WKT and GeoJSON. */
final class FormatFunctions {
    private FormatFunctions() {}

    static void addTo(FunctionTable table) {
        table.add("ST_AsBinary|ST_AsWKB(shape)", Call.ofShape(ValueType.BYTES, Geometry::wkb));
        table.add("ST_AsText|ST_AsWKT(shape)", Call.ofShape(ValueType.STRING, shape -> WellKnownText.write(shape)));
        table.add("ST_AsGeoJSON(shape)", FormatFunctions::asGeoJson);
        table.add("ST_GeomFromWKB(wkb[, srid])", call -> fromWkb(call, ValueType.GEOMETRY));
        table.add("ST_GeogFromWKB(wkb[, srid])", call -> fromWkb(call, ValueType.GEOGRAPHY));
        table.add("ST_GeomFromText|ST_GeomFromWKT(wkt[, srid])", call -> fromText(call, ValueType.GEOMETRY));
        table.add("ST_GeogFromText|ST_GeogFromWKT(wkt[, srid])", call -> fromText(call, ValueType.GEOGRAPHY));
        table.add("ST_GeomFromGeoJSON(json[, srid])", call -> fromGeoJson(call, ValueType.GEOMETRY));
        table.add("ST_GeogFromGeoJSON(json[, srid])", call -> fromGeoJson(call, ValueType.GEOGRAPHY));
    }

    private static Typed fromWkb(Call call, ValueType type) {
        Typed srid = Srids.argument(call, 1, type);
        return call.strict(
                Srids.labelled(type, srid), call.argument(0, ValueType.BYTES), srid, (byte[] wkb, Long code) -> {
                    Wkb.check(wkb);
                    return new Geometry(code, wkb);
                });
    }

    private static Typed fromText(Call call, ValueType type) {
        Typed srid = Srids.argument(call, 1, type);
        return call.strict(
                Srids.labelled(type, srid),
                call.text(0),
                srid,
                (String text, Long code) -> placed(type, new Geometry(code, WellKnownText.read(text))));
    }

    private static Typed fromGeoJson(Call call, ValueType type) {
        Typed srid = call.size() > 1
                ? Srids.argument(call, 1, type)
                : Typed.constant(ValueType.BIGINT, SpatialReferences.WGS84);
        return call.strict(Srids.labelled(type, srid), call.text(0), srid, (String text, Long code) -> {
            GeoJsonReader shape = geoJson(text);
            shape.crs()
                    .filter(crs -> !SpatialReferences.sridOf(crs).equals(OptionalLong.of(code)))
                    .ifPresent(crs -> {
                        throw new RefusedValueException("the GeoJSON's crs is " + Values.describe(crs) + ", not SRID "
                                + code + ". Give its SRID as the second argument.");
                    });
            return placed(type, new Geometry(code, shape.wkb()));
        });
    }

    private static GeoJsonReader geoJson(String text) {
        try (JsonParser json = JsonReaders.parser(text.getBytes(UTF_8), 0)) {
            json.nextToken();
            GeoJsonReader shape = GeoJsonReader.read(json);
            if (json.nextToken() != null) {
                throw new RefusedValueException("the text is not JSON: more follows its value");
            }
            return shape;
        } catch (JsonProcessingException e) {
            throw new RefusedValueException("the text is not JSON: " + e.getOriginalMessage(), e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Geometry placed(ValueType type, Geometry shape) {
        if (type.is(SqlType.GEOGRAPHY)) {
            GlobeShape.requireOnGlobe(shape);
        }
        return shape;
    }

    private static Typed asGeoJson(Call call) {
        Typed input = call.argument(0, type -> type.isSpatial() && type.crs() == null, "a shape with an SRID");
        Function<Object, String> text =
                JsonValues.jsonOf((shape, json) -> GeoJsonGeometry.writeWithCrs((Geometry) shape, json));
        return call.strict(ValueType.JSON, input, text::apply);
    }
}
