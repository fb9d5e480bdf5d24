package rhumb.connector.mysql.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rhumb.spi.TableSource;

@Tag("server")
class RefusalsTest {
    @AutoClose
    private static Scene scene;

    @BeforeAll
    static void open() {
        scene = new Scene();
        scene.table("cities", 1);
        scene.db.execute("CREATE VIEW seen AS SELECT * FROM cities", "CREATE TABLE keyless (a INT NOT NULL, b INT)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            table-names = [citeis]                                   | Did you mean
            table-names = [seen]                                     | it is a view
            table-names = [cities], table-pattern = ".*"             | not both
            table-pattern = "cities"                                 | must match the whole name
            table-pattern = "("                                      | a regular expression
            table-names-config = [{table = citys, primaryKeys = [id]}] | which this source does not read
            table-names-config = [{table = cities, primaryKeys = [di]}] | "di"
            startup.mode = specific                                  | startup.specific-offset.file
            startup.timestamp = 5                                    | Set startup.mode = timestamp
            startup.mode = timestamp, startup.timestamp = 99999999999999 | in the future
            startup.mode = specific, startup.specific-offset.gtid-set = "7" | a GTID set
            startup.mode = snapshot-only, stop.mode = latest         | has no meaning
            server-id = "9-5"                                        | a range such as 5400-5408
            format = compatible_debezium_json                        | DEFAULT
            """)
    void refusesOptionsThatCannotWork(String options, String message) {
        scene.keyed(options).assertRefused(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT, REPLICATION CLIENT", "SELECT, REPLICATION SLAVE"})
    void refusesAUserWhoLacksAGrant(String grants) {
        scene.keyed("")
                .edit(scene.options(scene.db.newUser(grants), ""))
                .assertRefused("GRANT REPLICATION SLAVE, REPLICATION CLIENT");
    }

    @Test
    void takesAConfiguredKey() {
        TableSource source = scene.keyed(
                        "table-names = [keyless], table-names-config = [{table = keyless, primaryKeys = [a]}]")
                .plan();

        assertThat(source.getProducedCatalogTables().get(0).primaryKeyColumns()).containsExactly("a");
    }
}
