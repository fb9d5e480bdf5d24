package rhumb.e2e.verify;

import java.nio.file.Path;
import java.util.stream.Collectors;
import rhumb.e2e.Rhumb;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;

/** The tables and job files of these tests. */
final class Jobs {
    static final int PLACES = 300;

    private Jobs() {}

    /** Each tenth shape crosses the antimeridian, so that the sink cuts it. */
    static MySqlClient places() {
        MySqlClient mysql = TestServers.mysql().newDatabase();
        mysql.execute("""
                CREATE TABLE places (id INT PRIMARY KEY, name VARCHAR(40), visits BIGINT, rating DECIMAL(3, 2),
                  seen DATETIME(6), tags JSON, location POINT SRID 4326, road GEOMETRY SRID 4326)""", """
                INSERT INTO places WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < %s)
                SELECT n, IF(n %% 7, CONCAT('Zürich "', n), NULL), 9007199254740992 + n, n / 100,
                  '2024-01-01' + INTERVAL n MICROSECOND, JSON_OBJECT('n', n, 'f', 1.0), ST_SRID(POINT(n / 4, 48), 4326),
                  ST_SRID(LINESTRING(POINT(IF(n %% 10, 1, 179), 10), POINT(IF(n %% 10, 2, -179), 11)), 4326) FROM s
                """.formatted(PLACES));
        return mysql;
    }

    static Rhumb batch(Path folder, MySqlClient mysql, String transforms, String sinks) {
        String tables = mysql.column(String.class, "SHOW TABLES").stream()
                .map(table -> "{ table_path = \"%s.%s\" }".formatted(mysql.databaseName(), table))
                .collect(Collectors.joining(", "));
        return Rhumb.job(
                folder,
                "source { Jdbc { %s, plugin_output = all, table_list = [%s] } }\ntransform { %s }\nsink {\n%s}"
                        .formatted(Rhumb.connection(mysql), tables, transforms, sinks));
    }

    /** {@code -i URL=...} leads it to the server by another way. */
    static Rhumb streaming(Path folder, MySqlClient mysql, String sinks) {
        return Rhumb.job(
                folder, """
                env { job.mode = STREAMING, checkpoint.interval = 200 }
                source { MySQL-CDC { url = "${URL:%s}", username = "%s", password = "%s", table-names = ["%s.places"] } }
                sink {
                %s}
                """.formatted(mysql.url(), mysql.user(), mysql.password(), mysql.databaseName(), sinks));
    }

    static String index(SearchClient search, String index, String options) {
        return "Elasticsearch { hosts = [\"%s\"], index = \"%s\"\n%s }\n".formatted(search.url(), index, options);
    }
}
