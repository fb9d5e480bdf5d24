package rhumb.connector.elasticsearch;

import java.util.Set;
import rhumb.connector.elasticsearch.catalog.ElasticsearchCatalog;
import rhumb.spi.Catalog;
import rhumb.spi.CatalogFactory;
import rhumb.spi.option.Options;

/** Makes the catalog of a cluster from a sink's options. */
public final class ElasticsearchCatalogFactory implements CatalogFactory {
    @Override
    public Set<String> connectors() {
        return Set.of(ElasticsearchCatalog.CONNECTOR);
    }

    @Override
    public Catalog createCatalog(Options options) {
        return new ElasticsearchCatalog(options);
    }
}
