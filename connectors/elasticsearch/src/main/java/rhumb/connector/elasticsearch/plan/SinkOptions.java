package rhumb.connector.elasticsearch.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import rhumb.connector.elasticsearch.bulk.BulkPipeline;
import rhumb.connector.elasticsearch.client.ClientOptions;
import rhumb.connector.elasticsearch.client.Json;
import rhumb.spi.SaveModes;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Options;
import rhumb.spi.option.Setting;
import rhumb.spi.resync.UnownedRows;
import rhumb.spi.schema.SchemaValidationMode;

/** The sink's options. Those of its connection and of its bulk requests are with their code. */
public final class SinkOptions {
    public static final Option<String> INDEX = Option.of(
                    "index",
                    OptionType.TEXT,
                    "The index or alias to write to, taken in lower case. `${table_name}` and its like are filled for each"
                            + " table, and `${column}` for each row.")
            .required()
            .perRow();
    public static final Option<Map<String, String>> TABLE_INDEXES = Option.of(
            "table_indexes",
            OptionType.PROPERTIES,
            "The tables that go to another index than `index` says: `{ \"shop.order items\" = order_items }`.");
    public static final Option<Boolean> CREATE_ALIAS = Option.of(
                    "create_alias",
                    OptionType.BOOLEAN,
                    "Whether a missing index is made under a dated name, with `index` as its alias, so that `rhumb rebuild` never disturbs a search.")
            .withDefault(false);
    public static final Option<List<String>> PRIMARY_KEYS = Option.of(
            "primary_keys",
            OptionType.TEXTS,
            "The columns that make a document's id. Without it, the table's key does.");
    public static final Option<String> KEY_DELIMITER = Option.of(
                    "key_delimiter", OptionType.TEXT, "What joins the parts of a composite key.")
            .withDefault("_");
    public static final Option<String> ID_PREFIX = Option.of(
            "id_prefix",
            OptionType.TEXT,
            "Put before each id, to tell apart tables in one index: `\"${table_name}:\"`.");
    public static final Option<Boolean> DISJOINT_KEYS = Option.of(
                    "disjoint_keys",
                    OptionType.BOOLEAN,
                    "Says that no two tables in one index have a key in common, as with the shards of one table.")
            .withDefault(false);
    public static final Option<String> ROUTING = Option.of(
                    "routing",
                    OptionType.TEXT,
                    "What chooses a document's shard in place of its id: `\"${tenant_id}\"`. A document moves when the value changes.")
            .perRow();
    public static final Option<String> PIPELINE =
            Option.of("pipeline", OptionType.TEXT, "The ingest pipeline that each document goes through.");
    public static final Option<List<String>> EMBED_JSON =
            Option.of("embed_json", OptionType.TEXTS, "Columns whose JSON text is written as JSON, not as a string.");
    static final Option<Setting.Block> INDEX_SETTINGS = Option.of(
            "index_settings",
            OptionType.BLOCK,
            "The index's settings: `{ number_of_shards = 2 }`. An edit is applied, or refused where it needs a rebuild.");
    public static final Option<Setting.Block> MAPPINGS = Option.of(
            "mappings",
            OptionType.BLOCK,
            "For each column, what to lay over the mapping made for it: `{ name { analyzer = english } }`; and other fields, such as the target of a `copy_to`. An edit is applied, or refused where it needs a rebuild.");
    static final Option<String> TABLE_PATH = Option.of(
                    "table_path", OptionType.TEXT, "The table, as `database.table` or by its bare name.")
            .required();
    static final Option<List<Options>> TABLE_LAYOUTS = Option.of(
            "table_layouts",
            OptionType.blocks("table_layouts", OptionSet.of(TABLE_PATH, MAPPINGS, INDEX_SETTINGS)),
            "`mappings` and `index_settings` for single tables, which are laid over the sink's own.");

    public static final OptionSet ALL = OptionSet.of(
                    INDEX,
                    TABLE_INDEXES,
                    CREATE_ALIAS,
                    PRIMARY_KEYS,
                    KEY_DELIMITER,
                    ID_PREFIX,
                    DISJOINT_KEYS,
                    ROUTING,
                    PIPELINE,
                    EMBED_JSON,
                    INDEX_SETTINGS,
                    MAPPINGS,
                    TABLE_LAYOUTS)
            .plus(ClientOptions.ALL)
            .plus(BulkPipeline.OPTIONS)
            .plus(SaveModes.OPTIONS)
            .plus(OptionSet.of(SchemaValidationMode.OPTION, UnownedRows.OPTION))
            .ignoring("index_type")
            .refusing("key_encoding", "Remove it, and fill a new index: Rhumb escapes key_delimiter in an id instead.")
            .refusing("vectorization_fields", "Send the vector as an array of floats, and give its field in mappings.")
            .refusing("vector_dimensions", "Give the vector's field in mappings.");

    private SinkOptions() {}

    /** A block as JSON, with a dotted key read as a path. An option that is not set is an empty object. */
    static ObjectNode json(Options options, Option<Setting.Block> option) {
        ObjectNode json = Json.object();
        options.find(option)
                .ifPresent(block -> block.entries().forEach(entry -> put(json, entry.key(), entry.value())));
        return json;
    }

    private static void put(ObjectNode into, String key, Setting value) {
        int dot = key.indexOf('.');
        if (dot > 0) {
            put(child(into, key.substring(0, dot)), key.substring(dot + 1), value);
        } else if (value instanceof Setting.Block block) {
            ObjectNode child = child(into, key);
            block.entries().forEach(entry -> put(child, entry.key(), entry.value()));
        } else {
            into.set(key, Json.MAPPER.valueToTree(value.plain()));
        }
    }

    private static ObjectNode child(ObjectNode parent, String key) {
        return parent.get(key) instanceof ObjectNode child ? child : parent.putObject(key);
    }
}
