package rhumb.connector.kafka.sink;

import java.io.Serializable;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rhumb.connector.kafka.client.TopicNames;
import rhumb.connector.kafka.format.Encoding;
import rhumb.connector.kafka.format.Format;
import rhumb.core.json.SpatialColumns;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.spi.Changes;
import rhumb.spi.InputTable;
import rhumb.spi.SaveModes;
import rhumb.spi.error.Spelling;
import rhumb.spi.error.UserLog;
import rhumb.spi.option.Option;
import rhumb.spi.option.Options;

/**
 * Where one table's rows go.
 *
 * @param topic it may hold {@code ${column}}
 * @param partition none leaves it to the key
 * @param keyOnly see {@link InputTable#isKeyOnly}
 */
record TopicMapping(
        String topic, List<String> keyColumns, @Nullable Integer partition, boolean keyOnly) implements Serializable {
    static final Pattern COLUMN = Pattern.compile("\\$\\{([^}]+)}");

    /** Refuses a table that the options or the format cannot carry. */
    static TopicMapping of(InputTable input, Options sink, Encoding encoding) {
        CatalogTable table = input.table();
        Options options = sink.forTable(table);
        requireFormatCarries(input, options, encoding.format());
        List<String> key = options.find(SinkOptions.KEY_FIELDS).orElse(table.primaryKeyColumns());
        boolean changelog = input.changes().hasUpdatesOrDeletes();
        // Changes without a key would spread over the partitions, and lose their order.
        Integer partition = options.find(SinkOptions.PARTITION).orElse(changelog && key.isEmpty() ? 0 : null);
        TopicMapping mapping = new TopicMapping(options.get(SinkOptions.TOPIC), key, partition, input.isKeyOnly());
        requireColumns(table, key, options, SinkOptions.KEY_FIELDS);
        requireColumns(table, mapping.topicColumns(), options, SinkOptions.TOPIC);
        input.lackInOldRows(SinkOptions.KEY_FIELDS.name(), key).ifPresent(lack -> {
            throw options.refusal(SinkOptions.KEY_FIELDS, lack + "\n  Remove the option, or name columns of that key.");
        });
        input.lackInOldRows(SinkOptions.TOPIC.name(), mapping.topicColumns()).ifPresent(lack -> {
            throw options.refusal(
                    SinkOptions.TOPIC,
                    lack
                            + "\n  Use a fixed name, or give each topic a sink of its own behind a Sql transform with WHERE.");
        });
        if (!mapping.topicColumns().isEmpty()) {
            if (mayTruncate(input)) {
                throw options.refusal(
                        SinkOptions.TOPIC,
                        table.id() + " may be truncated, and nothing tells which topics its rows have named."
                                + "\n  Use a fixed name, or another on_truncate.");
            }
            SaveModes.requireNoneActsOn("topics that only the rows name", options);
        }
        if (!TopicNames.isLegal(COLUMN.matcher(mapping.topic()).replaceAll("x"))) {
            throw options.refusal(SinkOptions.TOPIC, TopicNames.objection(mapping.topic()));
        }
        if (changelog && partition == null && !table.primaryKeyColumns().containsAll(key)) {
            UserLog.warn(
                    options.location() + ": partition_key_fields is not part of the primary key of " + table.id()
                            + ". A row whose key changes moves to another partition, where its order with its earlier changes is lost.");
        }
        return mapping;
    }

    /** The columns that the topic's name is made from. */
    List<String> topicColumns() {
        return COLUMN.matcher(topic).results().map(match -> match.group(1)).toList();
    }

    static boolean mayTruncate(InputTable input) {
        return input.changes().controls().contains(Changes.Control.TRUNCATION);
    }

    private static void requireFormatCarries(InputTable input, Options options, Format format) {
        String start = "cannot write " + input.table().id() + " to Kafka as " + format + "\n  ";
        if (input.changes().hasUpdatesOrDeletes() && format != Format.DEBEZIUM_JSON) {
            throw options.refusal(
                    Format.OPTION,
                    start + "Its stream may carry updates and deletes, which in this format would look like inserts."
                            + "\n  Use format = debezium_json.");
        }
        if (mayTruncate(input) && format != Format.DEBEZIUM_JSON) {
            throw options.refusal(
                    Format.OPTION,
                    start + "It may be truncated, which this format cannot say.\n  Use format = debezium_json.");
        }
        if (input.changes().controls().contains(Changes.Control.SCHEMA_CHANGE) && format == Format.TEXT) {
            throw options.refusal(
                    Format.OPTION,
                    start + "Its columns may change, and text has no names to tell them by.\n  Use format = json.");
        }
        for (Column column : input.table().columns()) {
            SpatialColumns.geoJsonFault(column)
                    .filter(reason -> format == Format.JSON)
                    .ifPresent(reason -> {
                        throw options.refusal(
                                Format.OPTION,
                                start + "Column \"" + column.name() + "\" " + reason + " The other formats keep it.");
                    });
        }
    }

    private static void requireColumns(CatalogTable table, List<String> names, Options options, Option<?> option) {
        for (String name : names) {
            if (table.column(name).isEmpty()) {
                throw options.refusal(
                        option,
                        option.name() + " names \"" + name + "\", which is no column of " + table.id() + "."
                                + Spelling.didYouMean(name, table.columnNames()));
            }
        }
    }
}
