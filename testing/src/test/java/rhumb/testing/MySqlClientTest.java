package rhumb.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rhumb.servers.SqlScript;

@Tag("server")
class MySqlClientTest {
    @Test
    void aSyncUserReadsAndCannotWrite() {
        MySqlClient database = TestServers.mysql().newDatabase();
        database.execute("CREATE TABLE t (id INT PRIMARY KEY, name TEXT)");
        database.update("INSERT INTO t VALUES (?, ?), (?, ?)", 1, "Nukuʻalofa's", 2, null);

        MySqlClient sync = database.newSyncUser();

        assertThat(sync.query("SELECT * FROM t ORDER BY id"))
                .containsExactly(Arrays.asList(1, "Nukuʻalofa's"), Arrays.asList(2, null));
        assertThatThrownBy(() -> sync.execute("DELETE FROM t")).hasMessageContaining("DELETE command denied");
    }

    @Test
    void loadsTheDatasets() {
        MySqlClient mysql = TestServers.mysql();
        mysql.run(Datasets.world());
        mysql.run(Datasets.shapes());

        assertThat(mysql.value(Long.class, "SELECT COUNT(*) FROM world.countries"))
                .isEqualTo(177);
        assertThat(mysql.value(Long.class, "SELECT COUNT(*) FROM world.cities")).isEqualTo(4442);
        assertThat(mysql.column(Integer.class, "SELECT id FROM shapes.probes")).hasSize(14);
    }

    @Test
    void theBenchmarksScriptsRunAtASmallerSize() {
        MySqlClient mysql = TestServers.mysql();
        mysql.run(new SqlScript("places", Datasets.places().text().replace("b < 1000", "b < 1") + "COMMIT;"));
        mysql.run(new SqlScript("changes", Datasets.changes().text().replace("t < 5000", "t < 1")));

        assertThat(mysql.value(Long.class, "SELECT COUNT(*) FROM bench.places")).isEqualTo(1000 + 30 - 10);
    }

    @Test
    void keepsTheParametersOfAnExistingServersUrl() {
        MySqlClient client = MySqlClient.at("jdbc:mysql://127.0.0.1/old?sslMode=DISABLED", "me", "");

        assertThat(client.database("fresh").onPort(4000).url())
                .isEqualTo("jdbc:mysql://127.0.0.1:4000/fresh?sslMode=DISABLED");
    }
}
