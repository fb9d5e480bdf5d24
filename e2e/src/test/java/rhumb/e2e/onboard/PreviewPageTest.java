package rhumb.e2e.onboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rhumb.e2e.Browser;
import rhumb.e2e.Result;
import rhumb.e2e.Rhumb;
import rhumb.testing.Await;
import rhumb.testing.MySqlClient;
import rhumb.testing.TestServers;

class PreviewPageTest {
    private static final String MARKUP = "</script><b>";
    private static final String OTHER_MARKUP = "<!--<script>{{data}}$1\\";

    @TempDir
    static Path folder;

    private static MySqlClient db;
    private static Browser browser;
    private static Path page;

    @BeforeAll
    static void previewWithTheSinkDown() throws IOException {
        db = TestServers.mysql().newDatabase();
        db.execute(
                "CREATE TABLE places (id INT PRIMARY KEY, name TEXT, `<i>` INT, at POINT)",
                "CREATE TABLE turned (id INT PRIMARY KEY, at POINT SRID 4326)",
                "CREATE TABLE zones (id INT PRIMARY KEY, flag TINYINT(1), area GEOMETRY SRID 4326)",
                "INSERT INTO zones VALUES (1, 1, ST_GeomFromText('POLYGON((0 0, 9 9, 9 0, 0 9, 0 0))', 4326)),"
                        + " (2, 1, ST_GeomFromText('LINESTRING(10 170, 20 -170)', 4326)), (3, 7, NULL)");
        place(1, MARKUP, 2.35, 48.86);
        place(2, OTHER_MARKUP, 13.4, 52.52);
        place(3, "Lima", -77.04, -12.05);
        place(4, "Cairo", 31.24, 30.04);
        place(5, "Oslo", 10.75, 59.91);
        place(6, "New York, swapped", 40.71, -74.0);
        place(7, "Tokyo, swapped", 35.68, 139.69);
        db.execute("INSERT INTO turned SELECT id, ST_SwapXY(at) FROM places WHERE id < 6");
        page = folder.resolve("page.html");
        try (DeadPort dead = new DeadPort()) {
            Result result = preview(
                            job("Elasticsearch { hosts = [\"" + dead + "\"], index = \"${table_name}\" }"), page)
                    .assertDone();
            assertThat(result.err()).contains("15 rows, of which 3 would be refused", "does not answer");
        }
        browser = new Browser();
    }

    @AfterAll
    static void close() {
        if (browser != null) {
            browser.close();
        }
    }

    @AfterEach
    void hasRaisedNoError() {
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void showsMarkupAsTextAndLoadsNothing() throws IOException {
        browser.open(page);
        assertThat(browser.texts("td")).contains(MARKUP, OTHER_MARKUP, "lon 2.35, lat 48.86");
        assertThat(browser.texts("th")).contains("<i>INT");
        assertThat(browser.texts("b, th i")).isEmpty();
        assertThat(browser.texts("#countries path")).hasSize(177);
        assertThat(browser.texts("#credit").get(0)).contains("Natural Earth");
        assertThat(browser.requests()).containsExactly(page.toUri().toString());
        assertThat(Files.readString(page)).doesNotContain(db.databaseName() + "?", "jdbc:");
    }

    @Test
    void explainsRefusedRowsAndPointsOutSwappedOnes() {
        browser.open(page);
        assertThat(browser.texts("tr.refused"))
                .singleElement()
                .asString()
                .contains("Tokyo", "latitude 139.69 is out of range", "Looks swapped");
        assertThat(browser.texts("tr.swapped")).singleElement().asString().contains("New York", "Antarctic");
        assertThat(browser.texts("#markers .ghost")).hasSize(2);
        assertThat(browser.texts("#notices p")).isEmpty();
        browser.click("#marked-only");
        assertThat(browser.texts("tbody tr")).hasSize(2);

        browser.click("nav button:nth-child(2)");
        assertThat(browser.texts("#notices p"))
                .singleElement()
                .asString()
                .contains("Column at looks swapped", "100% with");

        browser.click("nav button:nth-child(3)");
        assertThat(browser.texts("tr.refused"))
                .satisfiesExactly(
                        row -> assertThat(row).contains("crosses itself at longitude 4.5, latitude 4.5"),
                        row -> assertThat(row).contains("int_type_narrowing = false"));
        assertThat(browser.texts("#shapes path.refused")).hasSize(1);

        // A row that is on land either way: five places in Spain, the last of them swapped into Kenya.
        JsonNode swapped = browser.evaluate("""
                (shapes => (markSwaps(shapes, isLand), shapes.map(shape => shape.swapped ?? '')))(
                  [[-3.7, 40.4], [-4, 39.9], [-4.1, 40.9], [-3.2, 40.6], [39.9, -3]].map(([x, y]) => ({ anchor: { x, y, span: 0 } })))""");
        assertThat(swapped.valueStream().map(reason -> reason.asText().contains("far from the other rows")))
                .containsExactly(false, false, false, false, true);
    }

    @Test
    void pansAndZoomsWithTheMarkersStayingInTheirCountries() {
        browser.open(page);
        String marker = ".marker.swapped";
        String country = "#countries path";
        Browser.Pixel from = browser.middleOf(marker);
        Browser.Pixel land = browser.middleOf(country);

        browser.drag(new Browser.Pixel(400, 200), new Browser.Pixel(480, 150));
        Browser.Pixel dragged = browser.middleOf(marker);
        assertAt(dragged, from.x() + 80, from.y() - 50);
        assertAt(browser.middleOf(country), land.x() + 80, land.y() - 50);

        // A notch of 300 doubles the scale about the pointer.
        Browser.Pixel pointer = new Browser.Pixel(700, 300);
        browser.scroll(pointer, -300);
        Await.eventually(
                "the map to zoom",
                () -> assertAt(browser.middleOf(marker), 2 * dragged.x() - 700, 2 * dragged.y() - 300));
        assertAt(browser.middleOf(country), 2 * (land.x() + 80) - 700, 2 * (land.y() - 50) - 300);

        browser.click("#fit");
        assertAt(browser.middleOf(marker), from.x(), from.y());
        browser.click(marker);
        assertThat(browser.texts("tr.chosen")).singleElement().asString().contains("New York");
    }

    @Test
    void asksFlussAndKafkaAboutRowsWithNoServer() throws IOException {
        db.execute(
                "CREATE TABLE shifts (id INT PRIMARY KEY, team TEXT, began DATETIME(6))",
                "INSERT INTO shifts VALUES (1, 'a', '2020-01-01'), (2, NULL, NULL), (3, 'c', '1969-01-01 00:00:00.000001')");
        Path other = folder.resolve("other.html");
        try (DeadPort dead = new DeadPort()) {
            String text = """
                    source { Jdbc { %s, table_path = shifts } }
                    sink {
                      Kafka { bootstrap.servers = "%s", topic = "${team}" }
                      Fluss { bootstrap.servers = "%s", schema_save_mode = RECREATE_SCHEMA }
                    }""".formatted(Rhumb.connection(db), dead, dead);
            preview(Rhumb.job(folder, text), other).assertDone();
        } finally {
            db.execute("DROP TABLE shifts");
        }
        browser.open(other);
        assertThat(browser.texts("tr.refused")).singleElement().asString().contains("column \"team\" is null");
        browser.click("nav button:nth-child(2)");
        assertThat(browser.texts("tr.refused")).singleElement().asString().contains("column \"began\"", "before 1970");
    }

    @Test
    void drawsTheShapesInsideADocumentAndUnfoldsItsParts() throws IOException {
        MySqlClient shop = ExampleShop.create();
        String text = """
                source { Jdbc { %s
                  documents { products { table = products, fields = [id, name]
                    many { stock { table = stock, fields = [quantity], one { store { table = stores } } } } } } } }
                sink { Console {} }""".formatted(Rhumb.connection(shop));
        Path other = folder.resolve("documents.html");
        preview(Rhumb.job(folder, text), other).assertDone();

        browser.open(other);
        assertThat(browser.texts(".marker")).hasSize(shop.value(Integer.class, "SELECT COUNT(*) FROM stock"));
        browser.click("summary");
        assertThat(browser.texts("details[open] pre"))
                .singleElement()
                .asString()
                .startsWith(
                        "- quantity: 5\n  store:\n    id: 1\n    name: Oslo\n    location: lon 10.75, lat 59.91\n- quantity: 0");
    }

    @Test
    void replacesAnEarlierPreviewAndNoOtherFile() throws IOException {
        Rhumb job = job("Console {}");
        Path mine = Files.writeString(folder.resolve("mine.html"), "mine");
        preview(job, mine).assertRefused("exists already", "--force");
        assertThat(mine).hasContent("mine");
        preview(job, mine, "--force").assertDone();
        assertThat(preview(job, mine, "--rows", "2").assertDone().err())
                .contains("Wrote 6 rows", "cannot tell beforehand");
        preview(job, mine, "--rows", "10001").assertRefused("from 1 to 10000");
        assertThat(job.state()).doesNotExist();
    }

    private static void assertAt(Browser.Pixel pixel, double x, double y) {
        assertThat(pixel.x()).isCloseTo(x, within(1.5));
        assertThat(pixel.y()).isCloseTo(y, within(1.5));
    }

    /** As raw bytes, since MySQL's functions refuse a latitude out of range. */
    private static void place(int id, String name, double longitude, double latitude) {
        db.update(
                "INSERT INTO places VALUES (?, ?, NULL, CONCAT(X'E6100000', ST_AsWKB(POINT(?, ?))))",
                id,
                name,
                longitude,
                latitude);
    }

    private static Rhumb job(String sink) {
        return Rhumb.job(
                folder,
                "source { Jdbc { %s, table_list = [{table_path = places}, {table_path = turned}, {table_path = zones}] } }\nsink { %s }"
                        .formatted(Rhumb.connection(db), sink));
    }

    private static Result preview(Rhumb job, Path file, String... flags) {
        return job.startCommand(
                        "preview",
                        Stream.concat(Stream.of("-o", file.toString()), Stream.of(flags))
                                .toArray(String[]::new))
                .awaitEnd();
    }
}
