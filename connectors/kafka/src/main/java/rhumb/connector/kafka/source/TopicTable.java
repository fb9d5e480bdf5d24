package rhumb.connector.kafka.source;

import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;
import rhumb.connector.kafka.client.TopicNames;
import rhumb.connector.kafka.format.Encoding;
import rhumb.connector.kafka.format.Format;
import rhumb.connector.kafka.source.SourceOptions.OnBadRecord;
import rhumb.connector.kafka.source.SourceOptions.StartMode;
import rhumb.core.event.Values;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.core.type.BasicType;
import rhumb.spi.SourceTableFactoryContext;
import rhumb.spi.option.DeclaredSchema;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Options;

/**
 * One table, the topics that hold it, and how to read them.
 *
 * @param topics empty where a pattern stands for them
 */
record TopicTable(
        CatalogTable table,
        List<String> topics,
        @Nullable Pattern pattern,
        Encoding encoding,
        OnBadRecord onBadRecord,
        Start start)
        implements Serializable {

    /**
     * Where a first start begins.
     *
     * @param offsets by partition, named as in {@code orders-0}
     */
    record Start(StartMode mode, Map<String, Long> offsets, long timestamp) implements Serializable {
        String describe() {
            return switch (mode) {
                case SPECIFIC_OFFSETS -> mode + " " + new TreeMap<>(offsets);
                case TIMESTAMP -> mode + " " + timestamp;
                case EARLIEST, LATEST, GROUP_OFFSETS -> mode.toString();
            };
        }
    }

    /** Reads one block, which is the source's own or an item of its table_list. */
    static TopicTable of(Options block, SourceTableFactoryContext context) {
        Options source = context.options();
        Pattern pattern = inherited(SourceOptions.PATTERN, block, source) ? pattern(block) : null;
        List<String> topics = pattern == null ? topics(block) : List.of();
        String name = !source.has(SourceOptions.TABLES)
                ? context.defaultTableName()
                : pattern == null ? topics.get(0) : pattern.pattern();
        Format format = inherited(Format.OPTION, block, source);
        Optional<DeclaredSchema> schema = block.find(DeclaredSchema.OPTION);
        if (schema.isEmpty() && format == Format.DEBEZIUM_JSON) {
            throw block.refusal(Format.OPTION, "format debezium_json needs a schema with the columns to read.");
        }
        CatalogTable table = schema.map(declared -> declared.toTable(context.connector(), name))
                .orElseGet(() -> new CatalogTable(
                        context.connector(),
                        TableId.of(name),
                        List.of(Column.of("content", BasicType.STRING)),
                        List.of(),
                        null));
        return new TopicTable(
                table,
                topics,
                pattern,
                new Encoding(
                        schema.isEmpty() ? Format.TEXT : format, inherited(Format.DELIMITER, block, source), false),
                inherited(SourceOptions.ON_BAD_RECORD, block, source),
                start(block, source));
    }

    boolean reads(String topic) {
        return pattern == null ? topics.contains(topic) : pattern.matcher(topic).matches();
    }

    /** The topics as the job names them. */
    String subscription() {
        return pattern == null ? String.join(",", new TreeSet<>(topics)) : "/" + pattern + "/";
    }

    /** What an edit could not change for the records that are read already. A column may be added, for those to come. */
    Map<String, String> stateIdentity() {
        Map<String, String> identity = new HashMap<>();
        identity.put("the topic of " + table.id(), subscription());
        identity.put("start_mode of " + table.id(), start.describe());
        identity.put("the primary key of " + table.id(), String.join(", ", table.primaryKeyColumns()));
        if (table.primaryKey().isPresent()) {
            table.columnNames().forEach(name -> identity.put("column " + name + " of " + table.id(), "read"));
        }
        return identity;
    }

    private static <T> T inherited(Option<T> option, Options block, Options source) {
        return (block.has(option) ? block : source).get(option);
    }

    private static List<String> topics(Options block) {
        List<String> topics = topicAs(OptionType.TEXTS, block);
        if (topics.isEmpty()) {
            throw block.refusal(SourceOptions.TOPIC, "option \"topic\" names no topic.");
        }
        for (String topic : topics) {
            if (!TopicNames.isLegal(topic)) {
                throw block.refusal(
                        SourceOptions.TOPIC,
                        TopicNames.objection(topic) + "\n  For a regular expression, add pattern = true.");
            }
        }
        return topics;
    }

    private static Pattern pattern(Options block) {
        String expression = topicAs(OptionType.TEXT, block);
        try {
            return Pattern.compile(expression);
        } catch (PatternSyntaxException e) {
            throw block.refusal(
                    SourceOptions.TOPIC,
                    "topic " + Values.describe(expression) + " is not a regular expression: " + e.getDescription()
                            + ".");
        }
    }

    /** A comma parts two names, but not two patterns. */
    private static <T> T topicAs(OptionType<T> type, Options block) {
        return block.get(Option.of(SourceOptions.TOPIC.name(), type, SourceOptions.TOPIC.description()));
    }

    private static Start start(Options block, Options source) {
        StartMode mode = inherited(SourceOptions.START_MODE, block, source);
        Map.of(
                        SourceOptions.START_OFFSETS,
                        StartMode.SPECIFIC_OFFSETS,
                        SourceOptions.START_TIMESTAMP,
                        StartMode.TIMESTAMP)
                .forEach((option, needed) -> {
                    if (block.has(option) && mode != needed) {
                        throw block.refusal(
                                option,
                                option.name() + " means nothing while start_mode is " + mode
                                        + ".\n  Remove it, or set start_mode = " + needed + ".");
                    }
                });
        return new Start(
                mode,
                mode == StartMode.SPECIFIC_OFFSETS ? inherited(SourceOptions.START_OFFSETS, block, source) : Map.of(),
                mode == StartMode.TIMESTAMP ? inherited(SourceOptions.START_TIMESTAMP, block, source) : 0);
    }
}
