package rhumb.connector.iceberg;

import rhumb.connector.iceberg.catalog.CatalogSettings;
import rhumb.connector.iceberg.catalog.IcebergCatalog;
import rhumb.connector.iceberg.schema.SinkOptions;
import rhumb.connector.iceberg.sink.IcebergSink;
import rhumb.core.type.SqlType;
import rhumb.spi.Changes;
import rhumb.spi.SinkTableFactoryContext;
import rhumb.spi.TableSink;
import rhumb.spi.TableSinkFactory;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.Options;

/** The {@code Iceberg} sink. */
public final class IcebergSinkFactory implements TableSinkFactory {
    @Override
    public String name() {
        return IcebergCatalogFactory.NAME;
    }

    @Override
    public String summary() {
        return "Writes Apache Iceberg tables, exactly once: those with a key are kept in step by upserts and deletes,"
                + " and the others are appended to. See [Iceberg](../iceberg.md).";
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
    public void checkServer(Options options) {
        IcebergCatalog.open(CatalogSettings.of(options)).close();
    }

    @Override
    public TableSink createSink(SinkTableFactoryContext context) {
        return IcebergSink.plan(context);
    }
}
