package rhumb.connector.file.sink;

import rhumb.connector.file.FileOptions;
import rhumb.core.type.SqlType;
import rhumb.spi.Changes;
import rhumb.spi.SinkTableFactoryContext;
import rhumb.spi.TableSink;
import rhumb.spi.TableSinkFactory;
import rhumb.spi.option.OptionSet;

/** The {@code LocalFile} sink. */
public final class LocalFileSinkFactory implements TableSinkFactory {
    @Override
    public String name() {
        return FileOptions.NAME;
    }

    @Override
    public String summary() {
        return "Writes Parquet, GeoJSON, JSON, CSV or text files, each row exactly once.";
    }

    @Override
    public OptionSet options() {
        return SinkOptions.ALL;
    }

    @Override
    public Changes acceptedChanges() {
        // A file that is published is never changed.
        return Changes.INSERTS;
    }

    @Override
    public boolean accepts(SqlType type) {
        return true;
    }

    @Override
    public TableSink createSink(SinkTableFactoryContext context) {
        return PlannedFolders.plan(context);
    }
}
