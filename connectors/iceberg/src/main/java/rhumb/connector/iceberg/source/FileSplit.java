package rhumb.connector.iceberg.source;

import org.apache.flink.api.connector.source.SourceSplit;
import rhumb.connector.iceberg.catalog.TableName;

/**
 * What is left of one data file.
 *
 * @param position how many of its rows are behind, deleted ones included
 */
record FileSplit(TableName table, long snapshotId, String file, long position) implements SourceSplit {
    @Override
    public String splitId() {
        return file;
    }
}
