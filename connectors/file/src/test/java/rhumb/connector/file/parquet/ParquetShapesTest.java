package rhumb.connector.file.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static rhumb.connector.file.Fixtures.column;
import static rhumb.connector.file.Fixtures.counts;
import static rhumb.connector.file.Fixtures.duckDb;
import static rhumb.connector.file.Fixtures.open;
import static rhumb.connector.file.Fixtures.row;
import static rhumb.connector.file.Fixtures.rows;
import static rhumb.connector.file.Fixtures.shape;
import static rhumb.connector.file.Fixtures.types;
import static rhumb.connector.file.parquet.ParquetFiles.editFooter;
import static rhumb.connector.file.parquet.ParquetFiles.write;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.BoundingBox;
import org.apache.parquet.format.KeyValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rhumb.core.geometry.Box;
import rhumb.core.geometry.Boxes;
import rhumb.core.geometry.Geometry;
import rhumb.core.table.Column;
import rhumb.core.type.ArrayType;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.core.type.Dimensions;
import rhumb.core.type.Edges;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.core.type.RowType;
import rhumb.spi.scan.Condition;
import rhumb.spi.scan.Scan;

class ParquetShapesTest {
    private static final List<String> SHAPES = List.of(
            "POINT (1 2)",
            "POINT EMPTY",
            "POINT M (1 2 4)",
            "LINESTRING Z (0 0 1, 5 5 2)",
            "POLYGON ((0 0, 4 0, 0 4, 0 0))",
            "MULTIPOINT ZM ((1 2 3 4))",
            "MULTILINESTRING EMPTY",
            "MULTIPOLYGON (((0 0, 1 0, 0 1, 0 0)))",
            "GEOMETRYCOLLECTION (POINT (1 2), LINESTRING (0 0, 1 1))");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"geometry,4326", "geometry,3857", "geometry,0", "geography,4326"})
    void duckDbReadsOursAsGeometryWithEqualWkb(String type, long srid) throws Exception {
        List<List<Object>> rows =
                SHAPES.stream().map(wkt -> row(shape(srid, wkt))).toList();
        Path file = write(folder.resolve("shapes.parquet"), List.of(column("g", type + "(" + srid + ")")), 4, rows);

        List<List<String>> read = duckDb("SELECT typeof(g), lower(hex(ST_AsWKB(g))) FROM '" + file + "'");

        assertThat(read).allMatch(row -> row.get(0).startsWith("GEOMETRY"));
        assertThat(read)
                .extracting(row -> row.get(1))
                .isEqualTo(SHAPES.stream()
                        .map(wkt -> HexFormat.of().formatHex(shape(wkt).wkb()))
                        .toList());
        assertThat(rows(file)).isEqualTo(rows);
    }

    @Test
    void edgesThatASourceStatesComeBackAtAnyDepth() throws IOException {
        GeometryType flat = new GeometryType(GeometryKind.POLYGON, Edges.PLANAR, Dimensions.XYZ);
        GeometryType round = new GeometryType(GeometryKind.POINT, Edges.SPHERICAL);
        DataType parts =
                new ArrayType(new RowType(List.of(new RowType.Field("a", flat), new RowType.Field("b", round))));
        for (List<DataType> types : List.<List<DataType>>of(
                List.of(flat, round, new GeometryType(GeometryKind.POLYGON), BasicType.GEOGRAPHY), List.of(parts))) {
            List<Column> columns = IntStream.range(0, types.size())
                    .mapToObj(i -> Column.of("c" + i, types.get(i)).withOption(Column.SRID, 4326L))
                    .toList();
            Path file = write(folder.resolve(types.size() + ".parquet"), columns, 4, List.of());
            assertThat(open(file).table().columns()).extracting(Column::type).isEqualTo(types);
        }
    }

    @ParameterizedTest
    @CsvSource({"4326,", "0,SRID:0", "5070,EPSG:5070", "102003,ESRI:102003"})
    void theCrsIsSpelledAsSparkSpellsIt(long srid, String crs) throws IOException {
        Path file = write(folder.resolve("crs.parquet"), List.of(column("g", "geometry(" + srid + ")")), 4, List.of());

        assertThat(ParquetFile.open(file).footer().schema.get(1).logicalType.getGEOMETRY().crs)
                .isEqualTo(crs);
        assertThat(types(file)).containsExactly("g GEOMETRY(" + srid + ")");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "srid:5070",
                "EPSG:5070",
                "projjson:own",
                "{\"type\":\"ProjectedCRS\",\"base_crs\":{\"id\":{\"authority\":\"EPSG\",\"code\":4269}},\"id\":{\"authority\":\"EPSG\",\"code\":5070}}"
            })
    void eachSpellingOfACrsGivesItsSrid(String crs) throws IOException {
        Path file = write(
                folder.resolve("crs.parquet"),
                List.of(column("g", "geometry(0)")),
                4,
                List.of(row(shape(0, "POINT(1 2)"))));
        editFooter(
                file,
                footer -> footer.setKey_value_metadata(List.of(
                                new KeyValue("own").setValue("{\"id\":{\"authority\":\"EPSG\",\"code\":5070}}")))
                        .schema
                        .get(1)
                        .logicalType
                        .getGEOMETRY()
                        .setCrs(crs));

        assertThat(rows(file)).containsExactly(row(shape(5070, "POINT(1 2)")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"IAU_2015:49900", "{\"type\":\"EngineeringCRS\", \"name\":\"The mine's own grid\"}"})
    void anUnknownCrsIsCarriedAsItWasSpelled(String crs) throws IOException {
        Column carried = column("g", "geometry(any)").withOption(Column.CRS, crs);
        Path file = write(folder.resolve("crs.parquet"), List.of(carried), 4, List.of(row(shape(0, "POINT(1 2)"))));

        assertThat(ParquetFile.open(file).footer().schema.get(1).logicalType.getGEOMETRY().crs)
                .isEqualTo(crs);
        assertThat(open(file).table().columns()).containsExactly(carried);
    }

    @Test
    void aReaderThatKnowsOnlyGeoParquetSeesTheSameColumns() throws Exception {
        List<Column> columns = List.of(
                column("plain", "geometry(4326)"),
                column("round", "geography(4326)"),
                column("local", "geometry(0)"),
                column("grid", "geometry(27700)"));
        List<List<Object>> rows = List.of(row(
                shape("POINT Z (1 2 3)"),
                shape("LINESTRING(170 0, -170 0)"),
                shape(0, "POINT(5 6)"),
                shape(27700, "POINT(7 8)")));
        Path file = write(folder.resolve("old.parquet"), columns, 4, rows);
        editFooter(file, footer -> footer.schema.forEach(element -> element.unsetLogicalType()));

        assertThat(open(file).table().columns()).isEqualTo(columns);
        assertThat(rows(file)).isEqualTo(rows);
        assertThat(duckDb("SELECT ST_AsText(plain) FROM '" + file + "'")).containsExactly(List.of("POINT Z (1 2 3)"));
        assertThat(ParquetFile.open(file).footer().key_value_metadata.get(0).value)
                .contains(
                        "Transverse Mercator",
                        "\"geometry_types\":[\"Point Z\"]",
                        "\"edges\":\"spherical\",\"bbox\":[170.0,");
    }

    @Test
    void geoParquetByDuckDbIsReadAndSkippedByItsFileBox() throws SQLException {
        Path file = folder.resolve("v1.parquet");
        duckDb("COPY (SELECT 'LINESTRING (1 2, 3 4)'::GEOMETRY('OGC:CRS84') g) TO '" + file
                + "' (GEOPARQUET_VERSION 'V1')");

        assertThat(rows(file)).containsExactly(row(shape("LINESTRING (1 2, 3 4)")));
        assertThat(counts(file, within("g", 0, 0, 1, 2)).filesRead()).isEqualTo(1);
        assertThat(counts(file, within("g", 5, 5, 6, 6)).filesRead()).isZero();
    }

    @Test
    void geoParquetsCoordinateListsAndCoveringBoxesAreRead() throws IOException {
        RowType vertex = doubles("x", "y");
        List<Column> columns = List.of(
                Column.of("area", new ArrayType(new ArrayType(vertex))),
                column("wkb", "bytes"),
                Column.of("bbox", doubles("xmin", "ymin", "xmax", "ymax")));
        Path file = write(
                folder.resolve("v11.parquet"),
                columns,
                1,
                Stream.of(0.0, 10.0)
                        .map(x -> row(
                                List.of(List.of(row(x, 0.0), row(x + 1, 0.0), row(x, 1.0), row(x, 0.0))),
                                shape("POINT(" + x + " 0)").wkb(),
                                row(x, 0.0, x, 0.0)))
                        .toList());
        editFooter(file, footer -> footer.addToKey_value_metadata(new KeyValue("geo").setValue("""
                {"version": "1.1.0", "primary_column": "area", "columns": {
                  "area": {"encoding": "polygon", "crs": {"id": {"authority": "EPSG", "code": 25833}}},
                  "wkb": {"encoding": "WKB", "covering": {"bbox":
                    {"xmin": ["bbox", "xmin"], "ymin": ["bbox", "ymin"], "xmax": ["bbox", "xmax"], "ymax": ["bbox", "ymax"]}}}}}""")));

        assertThat(rows(open(file).scan(List.of("wkb", "area"), List.of(within("wkb", 9, 0, 11, 1)))))
                .containsExactly(row(shape("POINT(10 0)"), shape(25833, "POLYGON((10 0, 11 0, 10 1, 10 0))")));
        assertThat(counts(file, within("area", 0.5, 0, 2, 2))).isEqualTo(new Scan.Counts(1, 1, 2, 1));
    }

    @Test
    void anEarlyGeoParquetFileNamesItsSystemInWkt() throws IOException {
        Path file = ParquetFiles.write(
                folder.resolve("early.parquet"),
                List.of(column("g", "bytes")),
                1,
                List.of(row(shape("POINT(5 60)").wkb())));
        editFooter(file, footer -> footer.addToKey_value_metadata(new KeyValue("geo").setValue("""
                {"version": "0.3.0", "primary_column": "g", "columns": {"g": {"encoding": "WKB",
                  "crs": "GEOGCRS[\\"WGS 84\\",CS[ellipsoidal,2],ID[\\"EPSG\\",4326]]"}}}""")));

        assertThat(rows(file)).containsExactly(row(shape(4326, "POINT(5 60)")));
    }

    @Test
    void aGeographysBoxFollowsItsEdgesAcrossTheAntimeridian() throws IOException {
        Path file = write(
                folder.resolve("round.parquet"),
                List.of(column("g", "geography(4326)")),
                1,
                List.of(
                        row(shape("LINESTRING(140 60, -140 60)")),
                        row(shape("POLYGON((0 80, 120 80, -120 80, 0 80))")),
                        row((Object) null)));

        BoundingBox box =
                ParquetFile.open(file).footer().row_groups.get(0).columns.get(0).meta_data.geospatial_statistics.bbox;
        assertThat(List.of(box.xmin, box.xmax)).containsExactly(140.0, -140.0);
        assertThat(box.ymax).isBetween(66.0, 66.5);
        assertThat(counts(file, within("g", 179, 66, 180, 67)).rowGroupsRead()).isEqualTo(1);
        assertThat(counts(file, within("g", 0, 89, 1, 90)).rowGroupsRead()).isEqualTo(1);
        assertThat(counts(file, within("g", -10, 50, 10, 70)).rowGroupsRead()).isZero();
    }

    @Test
    void anotherWritersBoxOfGreatCirclesIsWidenedToHoldGeodesics() throws IOException {
        Geometry line = shape("LINESTRING(-60 40, 60 40)");
        Path file =
                write(folder.resolve("sphere.parquet"), List.of(column("g", "geography(4326)")), 1, List.of(row(line)));
        double onSphere = Math.toDegrees(Math.atan(2 * Math.tan(Math.toRadians(40))));
        double onEllipsoid = Boxes.geodesic(line).ymax();
        editFooter(
                file,
                footer -> footer.setKey_value_metadata(null)
                        .row_groups
                        .get(0)
                        .columns
                        .get(0)
                        .meta_data
                        .geospatial_statistics
                        .bbox
                        .setYmax(onSphere));

        assertThat(onEllipsoid).isGreaterThan(onSphere + 0.01);
        assertThat(counts(file, within("g", -1, onEllipsoid, 1, 70)).rowGroupsRead())
                .isEqualTo(1);
        assertThat(counts(file, within("g", -1, 62, 1, 70)).rowGroupsRead()).isZero();
    }

    /** The sample never changes. Its pages and statistics were made without parquet-java's writer. */
    @Test
    void aFileOfAnEarlierReleaseIsReadAndSkipped() throws URISyntaxException {
        Path file = Path.of(getClass().getResource("earlier-release.parquet").toURI());
        assertThat(rows(file))
                .containsExactly(
                        row(
                                1L,
                                "Suva",
                                List.of(0.5),
                                shape(3857, "POINT Z (1 2 3)"),
                                shape("LINESTRING (170 0, -170 0)")),
                        row(2L, null, List.of(), shape(3857, "POINT (50 50)"), null));
        assertThat(counts(file, within("round", 179, -1, 180, 1))).isEqualTo(new Scan.Counts(1, 1, 2, 1));
        assertThat(counts(file, within("round", 0, -1, 1, 1)).rowGroupsRead()).isZero();
        assertThat(counts(file, within("flat", 49, 49, 51, 51)).rowGroupsRead()).isOne();
    }

    private static Condition within(String column, double xmin, double ymin, double xmax, double ymax) {
        return new Condition.BoxIntersects(column, new Box(xmin, ymin, xmax, ymax));
    }

    private static RowType doubles(String... names) {
        return new RowType(Arrays.stream(names)
                .map(name -> new RowType.Field(name, BasicType.DOUBLE))
                .toList());
    }
}
