package rhumb.core.geometry;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpatialReferencesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            GEOGCRS["WGS 84",DATUM["W",ELLIPSOID["W",6378137,298.2,ID["EPSG",7030]]],ID["EPSG",4326]] | 4326
            GEOGCRS["CRS84 :-]",CS[ellipsoidal,2], ID["OGC", "CRS84"], REMARK["x"]] | 4326
            PROJCRS["UTM",BASEGEOGCRS["E",ID["EPSG",4258]],ID["EPSG",25833,URI["urn"]]] | 25833
            PROJCS["Web",GEOGCS["W",AUTHORITY["EPSG","4326"]],AUTHORITY["EPSG","3857"]] | 3857
            PROJCRS["Own",BASEGEOGCRS["W",ID["EPSG",4326]],CONVERSION["c",ID["EPSG",9807]]] | -1
            """)
    void wktGivesTheSridOfItsOwnIdentifier(String wkt, long srid) {
        assertThat(SpatialReferences.sridOf(wkt).orElse(-1)).isEqualTo(srid);
    }

    @ParameterizedTest
    @CsvSource({
        "0, true, false, srid:0",
        "4326, true, true, EPSG:4326",
        "4979, true, true, EPSG:4979",
        "5498, true, true, EPSG:5498",
        "3857, true, false, EPSG:3857",
        "4978, true, false, EPSG:4978",
        "54009, true, false, ESRI:54009",
        "104000, true, true, ESRI:104000",
        "5703, false, false, srid:5703",
        "4294967295, false, false, srid:4294967295"
    })
    void theListKnowsEachSystemsKindAndAuthority(long srid, boolean known, boolean geographic, String name) {
        assertThat(SpatialReferences.isKnown(srid)).isEqualTo(known);
        assertThat(SpatialReferences.isGeographic(srid)).isEqualTo(geographic);
        assertThat(SpatialReferences.nameOf(srid)).isEqualTo(name);
        assertThat(SpatialReferences.sridOf(name)).hasValue(srid);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                                                                              | 4326
            OGC:CRS84                                                         | 4326
            urn:ogc:def:crs:OGC:1.3:CRS84                                     | 4326
            srid:5070                                                         | 5070
            epsg:3857                                                         | 3857
            urn:ogc:def:crs:EPSG::27700                                       | 27700
            http://www.opengis.net/def/crs/EPSG/0/2154                        | 2154
            {"id": {"authority": "EPSG", "code": 5070}}                       | 5070
            {"id": {"authority": "OGC", "code": "CRS84"}}                     | 4326
            {"ids": [{"authority": "X"}, {"authority": "EPSG", "code": "2056"}]} | 2056
            """)
    void everySpellingOfASystemGivesItsSrid(String crs, long srid) {
        assertThat(SpatialReferences.sridOf(crs)).hasValue(srid);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "my grid",
                "srid:4294967296",
                "ESRI:4326",
                "EPSG:0",
                "IAU_2015:49900",
                "{\"base_crs\": {\"id\": {\"authority\": \"EPSG\", \"code\": 4269}}}",
                "{\"id\": "
            })
    void anyOtherTextHasNoSrid(String crs) {
        assertThat(SpatialReferences.sridOf(crs)).isEmpty();
    }
}
