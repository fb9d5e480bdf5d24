package rhumb.sql.spatial;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.locationtech.proj4j.Proj4jException;
import org.locationtech.proj4j.ProjCoordinate;
import org.locationtech.proj4j.datum.Ellipsoid;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.Shape;
import rhumb.core.geometry.WkbReader;
import rhumb.core.geometry.WkbWriter;
import rhumb.core.type.RefusedValueException;

/** Every expected number is PROJ 9.5.1's, with no grids installed. */
class ReprojectionTest {
    @Test
    void everySystemAgreesWithProjWithinACentimetreOrIsRefused() throws IOException {
        List<Long> misread = new ArrayList<>();
        int usable = 0;
        try (InputStream samples = new GZIPInputStream(getClass().getResourceAsStream("proj-samples.txt.gz"))) {
            for (String line : new String(samples.readAllBytes(), UTF_8).lines().toList()) {
                String[] words = line.split(" ", -1);
                SystemDefinition system;
                try {
                    system = SystemDefinition.of(Long.parseLong(words[0]));
                } catch (RefusedValueException e) {
                    assertThat(e).hasMessageContaining("SRID " + words[0] + " cannot be computed with");
                    continue;
                }
                usable++;
                if (words.length == 1
                        || !(system.isGeographic() ? hasFigure(system, words) : projects(system, words))) {
                    misread.add(system.srid());
                }
            }
        }
        assertThat(misread.toString()).as("what misread-systems.txt lacks").isEqualTo("[]");
        assertThat(usable).isGreaterThan(5800);
    }

    @ParameterizedTest
    @CsvSource({
        "4326, 3857, 13.4, 52.5, 1491681.1766298658, 6891041.723891586, 1e-6",
        "3857, 4326, 1491681.1766298658, 6891041.723891586, 13.4, 52.5, 1e-12",
        "3857, 4326, 20037508.343, 0, 180, 0, 0",
        "3857, 32633, 1491681.18, 6891041.72, 391390.7333424138, 5817855.238404837, 1e-3",
        "4326, 3413, -40, 75, 142401.98116223677, -1627662.0927012018, 1e-3",
        "4267, 26714, -99, 35, 500000.0, 3872845.5002701106, 1e-3",
        "25832, 3857, 500000, 5500000, 1001875.4171394621, 6386318.428811168, 1e-3",
        "2263, 4326, 988000, 200000, -73.98647263351127, 40.71562970330491, 1e-8",
        "4326, 27700, -1.5, 52.5, 434039.4572860588, 289239.2810926733, 0.1",
        "4326, 2056, 7.5, 47, 2604667.476420391, 1205439.9601828526, 0.1",
        "4326, 28992, 5.1, 52.1, 135321.21812639205, 456900.4281491477, 0.1",
        "4326, 27572, 2.5, 47, 612431.4242597707, 2222249.7592991353, 0.1",
        "4326, 31467, 9.2, 49, 3514709.8338196795, 5429206.963361739, 3"
    })
    void positionsLandWhereProjPutsThem(
            long from, long to, double x, double y, double newX, double newY, double tolerance) {
        Geometry moved = new Reprojection(from, to).apply(new Geometry(from, WkbWriter.write(new Shape.Point(x, y))));
        Shape.Point point = (Shape.Point) WkbReader.read(moved);
        assertThat(moved.srid()).isEqualTo(to);
        assertThat(point.x()).isCloseTo(newX, within(tolerance));
        assertThat(point.y()).isCloseTo(newY, within(tolerance));
    }

    private static boolean hasFigure(SystemDefinition system, String[] words) {
        Ellipsoid ellipsoid = system.system().getDatum().getEllipsoid();
        return words[1].equals("degree")
                && Math.hypot(
                                ellipsoid.getA() - Double.parseDouble(words[2]),
                                ellipsoid.getB() - Double.parseDouble(words[3]))
                        < 0.01;
    }

    /** A position may be refused, but not all of them, and none may be wrong. */
    private static boolean projects(SystemDefinition system, String[] words) {
        boolean placed = false;
        for (int i = 1; i < words.length; i += 4) {
            ProjCoordinate position =
                    new ProjCoordinate(Double.parseDouble(words[i]), Double.parseDouble(words[i + 1]));
            try {
                Reprojection.projecting(system).accept(position);
            } catch (Proj4jException | IllegalStateException e) {
                continue;
            }
            double off = Math.hypot(
                    position.x - Double.parseDouble(words[i + 2]), position.y - Double.parseDouble(words[i + 3]));
            if (off / system.system().getProjection().getFromMetres() > 0.01) {
                return false;
            }
            placed |= !Double.isNaN(off);
        }
        return placed;
    }
}
