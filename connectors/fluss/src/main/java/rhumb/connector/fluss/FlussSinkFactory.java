package rhumb.connector.fluss;

import rhumb.connector.fluss.client.FlussOptions;
import rhumb.connector.fluss.sink.FlussSink;
import rhumb.core.type.SqlType;
import rhumb.spi.Changes;
import rhumb.spi.SinkTableFactoryContext;
import rhumb.spi.TableSink;
import rhumb.spi.TableSinkFactory;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.Options;

/** The {@code Fluss} connector. It loads none of Fluss's classes until a job uses it. */
public final class FlussSinkFactory implements TableSinkFactory {
    @Override
    public String name() {
        return FlussOptions.CONNECTOR;
    }

    @Override
    public String summary() {
        return "Writes to Apache Fluss: tables with a primary key are kept in step by upserts and deletes, and the rows"
                + " of others are appended to log tables. See [Fluss](../fluss.md).";
    }

    @Override
    public OptionSet options() {
        return FlussOptions.ALL;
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
        return FlussSink.plan(context);
    }

    @Override
    public void checkServer(Options options) {
        FlussSink.checkServer(options);
    }
}
