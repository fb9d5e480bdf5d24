package rhumb.connector.elasticsearch;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import rhumb.testing.SearchClient;

@Tag("server")
class SearchClientTest {
    @ParameterizedTest
    @MethodSource("rhumb.testing.TestServers#searchServers")
    void readsMoreDocumentsThanOnePageHolds(SearchClient search) {
        String index = search.newIndexName();
        search.post(
                index + "/_bulk",
                IntStream.range(0, 5001)
                        .mapToObj(n -> "{\"index\":{\"_id\":\"" + n + "\"}}\n{\"n\":" + n + "}\n")
                        .collect(joining()));

        assertThat(search.count(index)).isEqualTo(5001);
        assertThat(search.documents(index)).hasSize(5001).containsEntry("5000", SearchClient.json("{\"n\":5000}"));
        assertThat(search.ids(index, "{\"range\":{\"n\":{\"lt\":2}}}")).containsExactly("0", "1");
    }

    @ParameterizedTest
    @MethodSource("rhumb.testing.TestServers#searchServers")
    void findsAShapeByAPointInsideIt(SearchClient search) {
        String index = search.newIndexName();
        String square = "{\"area\":{\"type\":\"Polygon\",\"coordinates\":[[[0,0],[2,0],[2,2],[0,2],[0,0]]]}}";
        String query = "{\"geo_shape\":{\"area\":{\"shape\":{\"type\":\"Point\",\"coordinates\":[1,1]}}}}";
        assertThat(search.exists(index)).isFalse();
        search.put(index, "{\"mappings\":{\"properties\":{\"area\":{\"type\":\"geo_shape\"}}}}");
        search.put(index + "/_doc/a%20b%2Fc", square);

        assertThat(search.ids(index, query)).containsExactly("a b/c");
        assertThat(search.source(index, "a b/c")).contains(square);
        assertThat(search.document(index, "other")).isEmpty();
        assertThat(search.mapping(index).at("/area/type").asText()).isEqualTo("geo_shape");
        assertThat(search.get("/").at("/version/number").asText()).matches("\\d+\\.\\d+\\.\\d+.*");
    }
}
