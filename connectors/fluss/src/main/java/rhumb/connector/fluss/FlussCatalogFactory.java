package rhumb.connector.fluss;

import java.util.Set;
import rhumb.connector.fluss.catalog.FlussCatalog;
import rhumb.connector.fluss.client.Client;
import rhumb.connector.fluss.client.ClientSettings;
import rhumb.connector.fluss.client.FlussOptions;
import rhumb.spi.Catalog;
import rhumb.spi.CatalogFactory;
import rhumb.spi.option.Options;

/** Connects to the cluster that a {@code Fluss} block names. */
public final class FlussCatalogFactory implements CatalogFactory {
    @Override
    public Set<String> connectors() {
        return Set.of(FlussOptions.CONNECTOR);
    }

    @Override
    public Catalog createCatalog(Options options) {
        return new FlussCatalog(Client.connect(ClientSettings.of(options)));
    }
}
