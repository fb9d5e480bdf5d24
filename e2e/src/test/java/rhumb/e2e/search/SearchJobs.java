package rhumb.e2e.search;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import rhumb.e2e.Rhumb;
import rhumb.testing.MySqlClient;
import rhumb.testing.SearchClient;

/** Job files that end in the sink. */
final class SearchJobs {
    private SearchJobs() {}

    static Rhumb batch(Path folder, MySqlClient mysql, List<String> tables, String sinks) {
        String list = tables.stream()
                .map(table -> "{ table_path = \"%s.%s\" }".formatted(mysql.databaseName(), table))
                .collect(Collectors.joining(", "));
        return Rhumb.job(
                folder,
                "source { Jdbc { %s, table_list = [%s] } }\nsink {\n%s\n}"
                        .formatted(Rhumb.connection(mysql), list, sinks));
    }

    /** Follows every table of the client's database. */
    static Rhumb streaming(Path folder, MySqlClient mysql, String sourceOptions, String sinks) {
        String tables = mysql.column(String.class, "SHOW TABLES").stream()
                .map(table -> "\"%s.%s\"".formatted(mysql.databaseName(), table))
                .collect(Collectors.joining(", "));
        return Rhumb.job(folder, """
                env { job.mode = STREAMING, checkpoint.interval = 300, parallelism = 2 }
                source { MySQL-CDC { plugin_output = rows, %s, table-names = [%s]
                  %s } }
                sink {
                %s
                }
                """.formatted(Rhumb.connection(mysql), tables, sourceOptions, sinks));
    }

    static String sink(SearchClient search, String index, String options) {
        return "Elasticsearch { hosts = [\"%s\"], index = \"%s\"\n%s }\n".formatted(search.url(), index, options);
    }

    static JsonNode json(String singleQuoted) {
        return SearchClient.json(singleQuoted.replace('\'', '"'));
    }
}
