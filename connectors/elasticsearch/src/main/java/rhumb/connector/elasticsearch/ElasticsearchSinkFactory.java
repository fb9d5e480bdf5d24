package rhumb.connector.elasticsearch;

import java.util.List;
import rhumb.connector.elasticsearch.catalog.ElasticsearchCatalog;
import rhumb.connector.elasticsearch.client.ElasticsearchClient;
import rhumb.connector.elasticsearch.client.Reply;
import rhumb.connector.elasticsearch.plan.SinkOptions;
import rhumb.core.type.SqlType;
import rhumb.spi.Changes;
import rhumb.spi.SinkTableFactoryContext;
import rhumb.spi.TableSink;
import rhumb.spi.TableSinkFactory;
import rhumb.spi.error.Faults;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.Options;

/** The {@code Elasticsearch} sink, which writes to OpenSearch as well. */
public final class ElasticsearchSinkFactory implements TableSinkFactory {
    @Override
    public String name() {
        return ElasticsearchCatalog.CONNECTOR;
    }

    @Override
    public List<String> aliases() {
        return List.of("OpenSearch");
    }

    @Override
    public String summary() {
        return "Keeps Elasticsearch or OpenSearch indexes in step with tables, one document for each row.";
    }

    @Override
    public OptionSet options() {
        return SinkOptions.ALL;
    }

    @Override
    public Changes acceptedChanges() {
        return Changes.ALL;
    }

    @Override
    public boolean accepts(SqlType type) {
        return true;
    }

    @Override
    public TableSink createSink(SinkTableFactoryContext context) {
        Faults faults = new Faults();
        return faults.orThrow(new ElasticsearchSink(context, faults));
    }

    @Override
    public void checkServer(Options options) {
        try (ElasticsearchClient client = new ElasticsearchClient(options)) {
            Reply reply = client.send("GET", "/", null);
            // A user may have rights to some indexes, and none to the cluster.
            if (reply.status() != 403) {
                reply.require("ask for the server's version");
            }
        }
    }
}
