package rhumb.connector.kafka.sink;

import java.io.Serializable;
import java.util.Map;
import rhumb.connector.kafka.client.ClientSettings;
import rhumb.connector.kafka.format.Encoding;
import rhumb.connector.kafka.format.Format;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.Changes;
import rhumb.spi.InputTable;
import rhumb.spi.option.Options;

/**
 * All that a sink's writer needs to make records of rows.
 *
 * @param options for a table that was not there when planning
 */
record TopicMappings(
        ClientSettings cluster,
        Encoding encoding,
        Map<TableId, TopicMapping> byTable,
        Options options,
        int largestRecord)
        implements Serializable {
    TopicMapping of(CatalogTable table) {
        TopicMapping planned = byTable.get(table.id());
        if (planned == null) {
            return TopicMapping.of(
                    new InputTable(
                            table, encoding.format() == Format.DEBEZIUM_JSON ? Changes.CHANGELOG : Changes.INSERTS),
                    options,
                    encoding);
        }
        // A primary key is followed when its columns are renamed.
        return options.has(SinkOptions.KEY_FIELDS)
                ? planned
                : new TopicMapping(planned.topic(), table.primaryKeyColumns(), planned.partition(), planned.keyOnly());
    }
}
