package rhumb.sql.transform;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.spi.TableTransform;
import rhumb.spi.TableTransformFactory;
import rhumb.spi.TransformTableFactoryContext;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Options;
import rhumb.sql.function.MeteredText;
import rhumb.sql.type.ValueType;

/** The {@code Replace} transform. */
public final class ReplaceFactory implements TableTransformFactory {

    private static final Option<List<String>> COLUMNS = Option.of(
                    "replace_field", OptionType.TEXTS, "The column to change, or several.")
            .alsoSpelled("replace_fields");
    private static final Option<String> PATTERN = Option.of("pattern", OptionType.TEXT, "What to replace.");
    private static final Option<String> REPLACEMENT = Option.of(
            "replacement", OptionType.TEXT, "What takes its place. With `is_regex`, `$1` is the first group.");
    private static final Option<Boolean> IS_REGEX = Option.of(
                    "is_regex", OptionType.BOOLEAN, "Whether `pattern` is a regular expression.")
            .withDefault(false);
    private static final Option<Boolean> FIRST_ONLY = Option.of(
                    "replace_first", OptionType.BOOLEAN, "With `is_regex`, replaces only the first match.")
            .withDefault(false);
    private static final OptionSet OWN = OptionSet.of(COLUMNS, PATTERN, REPLACEMENT, IS_REGEX, FIRST_ONLY);

    @Override
    public String name() {
        return "Replace";
    }

    @Override
    public String summary() {
        return "Replaces a part of a column's text.";
    }

    @Override
    public OptionSet options() {
        return TableOptions.all(name(), OWN);
    }

    @Override
    public TableTransform createTransform(TransformTableFactoryContext context) {
        return ProjectingTransform.plan(context, OWN, ReplaceFactory::read);
    }

    private static Recipe read(Options options) {
        String pattern = options.get(PATTERN);
        String replacement = options.get(REPLACEMENT);
        if (!options.get(IS_REGEX)) {
            if (options.get(FIRST_ONLY)) {
                throw options.refusal(
                        FIRST_ONLY,
                        "replace_first works only with is_regex = true.\n  Set that, or remove it to replace every occurrence, as SeaTunnel does here.");
            }
            return new Replacing(
                    options.get(COLUMNS),
                    Pattern.compile(Pattern.quote(pattern)),
                    Matcher.quoteReplacement(replacement),
                    false);
        }
        try {
            Pattern regex = Pattern.compile(pattern);
            // With an empty alternative it matches, so that the replacement is read.
            requireNonNull(Pattern.compile("|" + pattern).matcher("").replaceFirst(replacement));
            return new Replacing(options.get(COLUMNS), regex, replacement, options.get(FIRST_ONLY));
        } catch (PatternSyntaxException e) {
            throw options.refusal(PATTERN, "pattern is not a regular expression: " + e.getDescription() + ".");
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw options.refusal(
                    REPLACEMENT,
                    "replacement names a group that pattern lacks, or ends in a backslash.\n  Put a backslash before each $ and backslash that stands for itself.");
        }
    }

    private record Replacing(List<String> columns, Pattern pattern, String replacement, boolean firstOnly)
            implements Recipe {
        @Override
        public Selection select(CatalogTable table, Stage stage) {
            return Selection.adding(
                    table, columns.stream().map(name -> output(table, name)).toList());
        }

        private Selection.Output output(CatalogTable table, String name) {
            int position = ColumnNames.indexOf(name, table.columnNames());
            Column source = table.columns().get(position);
            Function<Object, String> text = ColumnNames.textOf(source);
            return Selection.Output.computed(
                    ValueType.STRING.toColumn(source.name(), source.nullable()),
                    position,
                    value -> MeteredText.search(text.apply(value), this::replace));
        }

        private String replace(CharSequence text) {
            Matcher matcher = pattern.matcher(text);
            return firstOnly ? matcher.replaceFirst(replacement) : matcher.replaceAll(replacement);
        }

        @Override
        public Option<?> option() {
            return COLUMNS;
        }

        @Override
        public String label() {
            return "Replace";
        }

        @Override
        public String identity() {
            return (firstOnly ? "the first " : "each ") + pattern + " in " + columns + " by " + replacement;
        }
    }
}
