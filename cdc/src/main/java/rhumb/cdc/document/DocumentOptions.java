package rhumb.cdc.document;

import java.util.List;
import java.util.Map;
import rhumb.cdc.document.tree.Node;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Setting;

/** The options of the {@code documents} block. */
public final class DocumentOptions {
    public static final Option<Setting.Block> DOCUMENTS = Option.of(
            "documents",
            OptionType.BLOCK,
            "[Documents](../documents.md) that are made of several tables, each under its name.");

    static final Option<String> TABLE = Option.of("table", OptionType.TEXT, "The table, as `database.table`.")
            .required();
    static final Option<List<String>> FIELDS =
            Option.of("fields", OptionType.TEXTS, "Columns, or SQL over this table with `AS name`.");
    static final Option<String> VALUE = Option.of("value", OptionType.TEXT, "In place of `fields`: the bare value.");
    static final Option<String> WHERE = Option.of("where", OptionType.TEXT, "A condition in SQL over this table.");
    static final Option<List<String>> ORDER_BY = Option.of("order_by", OptionType.TEXTS, "The order of the elements.");
    static final Option<Integer> LIMIT =
            Option.of("limit", OptionType.integerFrom(1), "The most elements for each parent.");
    static final Option<Map<String, String>> ON =
            Option.of("on", OptionType.PROPERTIES, "The linking columns, the enclosing table's on the left.");
    static final Option<String> THROUGH = Option.of("through", OptionType.TEXT, "A link table.");
    static final Option<Map<String, String>> THROUGH_ON =
            Option.of("through_on", OptionType.PROPERTIES, "The link table's columns, and those of `table`.");
    static final Option<Setting.Block> ONE = Option.of("one", OptionType.BLOCK, "Objects, each of one row or null.");
    static final Option<Setting.Block> MANY = Option.of("many", OptionType.BLOCK, "Arrays.");
    static final Option<Setting.Block> SUMMARY = Option.of("summary", OptionType.BLOCK, "Objects of aggregates.");

    static final Map<Node.Shape, Option<Setting.Block>> PARTS =
            Map.of(Node.Shape.ONE, ONE, Node.Shape.MANY, MANY, Node.Shape.SUMMARY, SUMMARY);

    private DocumentOptions() {}

    /** An option of another shape, or of none, is refused, since ignoring it would change the document. */
    static OptionSet of(Node.Shape shape) {
        List<Option<?>> linking = List.of(VALUE, ON, THROUGH, THROUGH_ON);
        List<Option<?>> ordering = List.of(ORDER_BY, LIMIT);
        List<Option<?>> nesting = List.of(ONE, MANY, SUMMARY);
        OptionSet options = OptionSet.of(TABLE, FIELDS, WHERE);
        options = offer(options, linking, shape != Node.Shape.ROOT, "It belongs to a one, a many or a summary.");
        options = offer(options, ordering, shape == Node.Shape.MANY, "It belongs to a many.");
        return offer(options, nesting, shape != Node.Shape.SUMMARY, "A summary has no rows for anything to hang from.");
    }

    private static OptionSet offer(OptionSet options, List<Option<?>> more, boolean offered, String otherwise) {
        OptionSet result = options;
        for (Option<?> option : more) {
            result = offered ? result.plus(OptionSet.of(option)) : result.refusing(option.name(), otherwise);
        }
        return result;
    }
}
