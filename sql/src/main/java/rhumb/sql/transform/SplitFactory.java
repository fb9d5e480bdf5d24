package rhumb.sql.transform;

import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.type.BasicType;
import rhumb.spi.TableTransform;
import rhumb.spi.TableTransformFactory;
import rhumb.spi.TransformTableFactoryContext;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Options;
import rhumb.sql.function.MeteredText;

/** The {@code Split} transform. */
public final class SplitFactory implements TableTransformFactory {

    private static final Option<String> SOURCE = Option.of("split_field", OptionType.TEXT, "The column to split.");
    private static final Option<Pattern> SEPARATOR = Option.of(
            "separator",
            TableOptions.PATTERN,
            "What stands between two parts. Write `\"[|]\"` for a bar and `\"[.]\"` for a dot.");
    private static final Option<List<String>> PARTS = Option.of(
            "output_fields",
            OptionType.TEXTS,
            "A column for each part. The last takes all the rest, and one with no part is null.");
    private static final OptionSet OWN = OptionSet.of(SOURCE, SEPARATOR, PARTS);

    @Override
    public String name() {
        return "Split";
    }

    @Override
    public String summary() {
        return "Splits a text into several new columns.";
    }

    @Override
    public OptionSet options() {
        return TableOptions.all(name(), OWN);
    }

    @Override
    public TableTransform createTransform(TransformTableFactoryContext context) {
        return ProjectingTransform.plan(context, OWN, SplitFactory::read);
    }

    private static Recipe read(Options options) {
        if (options.get(PARTS).isEmpty()) {
            throw options.refusal(PARTS, "output_fields names no column.");
        }
        return new Parts(options.get(SOURCE), options.get(SEPARATOR), options.get(PARTS));
    }

    private record Parts(String source, Pattern separator, List<String> names) implements Recipe {
        @Override
        public Selection select(CatalogTable table, Stage stage) {
            int position = ColumnNames.indexOf(source, table.columnNames());
            Function<Object, String> text = ColumnNames.textOf(table.columns().get(position));
            return Selection.adding(
                    table,
                    IntStream.range(0, names.size())
                            .mapToObj(index -> Selection.Output.computed(
                                    Column.of(names.get(index), BasicType.STRING),
                                    position,
                                    value -> MeteredText.search(text.apply(value), whole -> part(whole, index))))
                            .toList());
        }

        private @Nullable String part(CharSequence text, int index) {
            String[] parts = separator.split(text, names.size());
            return index < parts.length ? parts[index] : null;
        }

        @Override
        public Option<?> option() {
            return SOURCE;
        }

        @Override
        public String label() {
            return "Split";
        }

        @Override
        public String identity() {
            return source + " at " + separator + " into " + names;
        }
    }
}
