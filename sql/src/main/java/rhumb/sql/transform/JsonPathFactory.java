package rhumb.sql.transform;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import rhumb.core.table.CatalogTable;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.TableTransform;
import rhumb.spi.TableTransformFactory;
import rhumb.spi.TransformTableFactoryContext;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Options;
import rhumb.spi.option.Setting;
import rhumb.spi.option.TypeNames;
import rhumb.sql.expression.Typed;
import rhumb.sql.type.ValueType;

/** The {@code JsonPath} transform. */
public final class JsonPathFactory implements TableTransformFactory {

    private enum OnRowError {
        FAIL,
        SKIP
    }

    /** One value stands for a list of one, whatever commas it holds. */
    private static final OptionType<List<Setting>> ONE_OR_MORE =
            OptionType.ANY.map(setting -> setting instanceof Setting.Items list ? list.items() : List.of(setting));

    private static final OptionType<List<String>> TEXTS = ONE_OR_MORE
            .map(items -> items.stream().map(OptionType.TEXT.reader()).toList())
            .describedAs("a text, or a list of texts");

    private static final Option<String> SOURCE = Option.of("src_field", OptionType.TEXT, "The column that holds JSON.")
            .required();
    private static final Option<List<String>> PATHS = Option.of(
                    "path", TEXTS, "The way to the value, such as `$.tags[0].name`.")
            .required();
    private static final Option<List<String>> NAMES =
            Option.of("dest_field", TEXTS, "The new column's name.").required();
    private static final Option<List<Setting>> TYPES = Option.of("dest_type", ONE_OR_MORE, "Its type.");
    private static final Option<JsonColumn.OnError> ON_COLUMN_ERROR = Option.of(
            "column_error_handle_way",
            OptionType.oneOf(JsonColumn.OnError.class),
            "What an error in this column does.");

    private static final Option<List<Options>> COLUMNS = Option.of(
            "columns",
            OptionType.blocks("a column of JsonPath", OptionSet.of(SOURCE, PATHS, NAMES, TYPES, ON_COLUMN_ERROR)),
            "The new columns: see [Transforms](../transforms.md#jsonpath).");
    private static final Option<OnRowError> ON_ROW_ERROR = Option.of(
                    "row_error_handle_way",
                    OptionType.oneOf(OnRowError.class),
                    "`SKIP` leaves out a row with an error in a column that has no `column_error_handle_way`.")
            .withDefault(OnRowError.FAIL);
    private static final OptionSet OWN = OptionSet.of(COLUMNS, ON_ROW_ERROR);

    @Override
    public String name() {
        return "JsonPath";
    }

    @Override
    public String summary() {
        return "Takes values out of JSON into new columns.";
    }

    @Override
    public OptionSet options() {
        return TableOptions.withoutRefusals(name(), OWN);
    }

    @Override
    public TableTransform createTransform(TransformTableFactoryContext context) {
        return ProjectingTransform.plan(context, OWN, JsonPathFactory::read);
    }

    private static Recipe read(Options options) {
        JsonColumn.OnError otherwise =
                options.get(ON_ROW_ERROR) == OnRowError.SKIP ? JsonColumn.OnError.SKIP_ROW : JsonColumn.OnError.FAIL;
        List<JsonColumn> columns = new ArrayList<>();
        for (Options entry : options.get(COLUMNS)) {
            List<String> paths = entry.get(PATHS);
            List<String> names = entry.get(NAMES);
            List<Setting> types = entry.find(TYPES)
                    .orElseGet(() -> Collections.nCopies(paths.size(), Setting.Scalar.of("string", entry.location())));
            if (names.size() != paths.size() || types.size() != paths.size()) {
                throw entry.refusal(PATHS, "path, dest_field and dest_type must have the same number of items.");
            }
            for (int i = 0; i < paths.size(); i++) {
                checkPath(entry, paths.get(i));
                columns.add(new JsonColumn(
                        entry.get(SOURCE),
                        paths.get(i),
                        TypeNames.column(names.get(i), types.get(i)),
                        entry.find(ON_COLUMN_ERROR).orElse(otherwise)));
            }
        }
        if (columns.isEmpty()) {
            throw options.refusal(COLUMNS, "columns names no column.");
        }
        return new Extraction(columns);
    }

    private static void checkPath(Options entry, String path) {
        try {
            JsonColumn.parse(path);
        } catch (RefusedValueException e) {
            throw entry.refusal(
                    PATHS,
                    e.getMessage()
                            + "\n  Take the whole array as a column, and its elements with EXPLODE in a Sql transform.");
        }
    }

    private record Extraction(List<JsonColumn> columns) implements Recipe {
        @Override
        public Selection select(CatalogTable table, Stage stage) {
            Selection all = Selection.adding(
                    table, columns.stream().map(column -> column.output(table)).toList());
            List<JsonColumn> needed = columns.stream()
                    .filter(column -> column.onError() == JsonColumn.OnError.SKIP_ROW)
                    .toList();
            if (needed.isEmpty()) {
                return all;
            }
            List<Selection.Term> terms =
                    needed.stream().map(column -> column.isReadable(table)).toList();
            Typed condition = Typed.of(
                    ValueType.BOOLEAN,
                    false,
                    row -> terms.stream().allMatch(term -> term.condition().holdsFor(row)));
            Set<Integer> choosers =
                    needed.stream().map(column -> column.positionIn(table)).collect(Collectors.toSet());
            return new Selection(all.outputs(), List.of(), condition, () -> terms, choosers, Set.of(), null);
        }

        @Override
        public Option<?> option() {
            return COLUMNS;
        }

        @Override
        public String label() {
            return "JsonPath";
        }

        @Override
        public String identity() {
            return columns.stream().map(JsonColumn::identity).collect(Collectors.joining(", "));
        }
    }
}
