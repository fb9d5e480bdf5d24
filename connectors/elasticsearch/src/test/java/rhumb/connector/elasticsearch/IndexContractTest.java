package rhumb.connector.elasticsearch;

import static rhumb.connector.elasticsearch.DirectSink.geometry;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import rhumb.core.table.Column;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.spi.TableSinkFactory;
import rhumb.testing.SearchClient;
import rhumb.testing.TestServers;
import rhumb.testing.sink.SinkContract;

/** The cases of every sink, on OpenSearch. */
@Tag("server")
class IndexContractTest extends SinkContract {
    private final SearchClient search = TestServers.openSearch();

    @Override
    protected TableSinkFactory factory() {
        return new ElasticsearchSinkFactory();
    }

    @Override
    protected Map<String, ?> options(String name) {
        return Map.of("hosts", search.url(), "index", name);
    }

    @Override
    protected List<Map<String, ?>> read(String name) {
        return search.documents(name).values().stream()
                .<Map<String, ?>>map(document ->
                        new ObjectMapper().convertValue(document, new TypeReference<Map<String, Object>>() {}))
                .toList();
    }

    @Override
    protected Optional<Refusal> refusal() {
        Column place = Column.of("place", new GeometryType(GeometryKind.POINT));
        return Optional.of(new Refusal(place, geometry("POINT(1 2)"), geometry("POINT(500 2)")));
    }
}
