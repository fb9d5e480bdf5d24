package rhumb.connector.mysql.cdc;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rhumb.servers.MySqlServer;
import rhumb.testing.MySqlClient;
import rhumb.testing.cdc.ModelSinks;
import rhumb.testing.cdc.SourceJob;

@Tag("server")
class UnloggedServerTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --skip-log-bin          | The binlog is off. Remove skip-log-bin
            --binlog-ignore-db=shop | The database shop is kept out of the binlog. Change binlog-ignore-db
            """)
    void aServerThatDoesNotLogTheTableIsRefusedWithTheSettingToMend(String option, String message) {
        try (MySqlServer server = MySqlServer.start(option)) {
            MySqlClient mysql = MySqlClient.of(server);
            mysql.execute("CREATE DATABASE shop", "CREATE TABLE shop.depots (id INT PRIMARY KEY)");

            try (SourceJob job = new SourceJob(
                    new MySqlCdcFactory(),
                    "url = \"%s\", username = %s, table-names = [shop.depots]".formatted(mysql.url(), mysql.user()),
                    new ModelSinks(null, null))) {
                job.assertRefused(message);
            }
        }
    }
}
