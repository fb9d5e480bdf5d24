package rhumb.sql.transform;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.spi.TableTransform;
import rhumb.spi.TableTransformFactory;
import rhumb.spi.TransformTableFactoryContext;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;

/** The {@code Filter} transform, which chooses columns. */
public final class FilterFactory implements TableTransformFactory {
    private static final Option<List<String>> INCLUDE = Option.of(
                    "include_fields", OptionType.TEXTS, "The columns to keep, in the output's order.")
            .alsoSpelled("fields");
    private static final Option<List<String>> EXCLUDE = Option.of(
            "exclude_fields",
            OptionType.TEXTS,
            "The columns to leave out. A column that is added to the table later passes.");
    private static final Option<Boolean> SECRETS = Option.of(
                    "exclude_secrets",
                    OptionType.BOOLEAN,
                    "Also leaves out each column outside the key, and each nested field, that is named like a password, secret, token or salt, even one that is added later.")
            .withDefault(false);
    private static final OptionSet OWN = OptionSet.of(INCLUDE, EXCLUDE, SECRETS);

    @Override
    public String name() {
        return "Filter";
    }

    @Override
    public String summary() {
        return "Keeps or drops the listed columns. To choose rows, use Sql with WHERE.";
    }

    @Override
    public OptionSet options() {
        return TableOptions.all(name(), OWN);
    }

    @Override
    public TableTransform createTransform(TransformTableFactoryContext context) {
        return ProjectingTransform.plan(context, OWN, options -> {
            boolean keeps = options.has(INCLUDE);
            if (keeps == (options.has(EXCLUDE) || options.get(SECRETS))) {
                throw options.refusal(
                        EXCLUDE,
                        "Filter needs either include_fields, or exclude_fields or exclude_secrets, and not both.");
            }
            return new Choice(options.find(keeps ? INCLUDE : EXCLUDE).orElse(List.of()), keeps, options.get(SECRETS));
        });
    }

    private record Choice(List<String> listed, boolean keeps, boolean withoutSecrets) implements Recipe {
        @Override
        public Selection select(CatalogTable table, Stage stage) {
            List<String> columns = table.columnNames();
            Set<String> excluded = new HashSet<>(keeps ? Set.of() : ColumnNames.excluded(listed, columns, stage));
            if (withoutSecrets) {
                columns.stream()
                        .filter(name -> SecretColumns.isSecret(name)
                                && !table.primaryKeyColumns().contains(name))
                        .forEach(excluded::add);
            }
            List<Selection.Output> outputs = new ArrayList<>();
            for (String name : keeps ? listed : columns) {
                if (!excluded.contains(name)) {
                    int index = ColumnNames.indexOf(name, columns);
                    Selection.Output copy = Selection.Output.copy(table.columns(), index, columns.get(index));
                    (withoutSecrets ? withoutNestedSecrets(copy, index) : Optional.of(copy)).ifPresent(outputs::add);
                }
            }
            return Selection.of(outputs, excluded);
        }

        private static Optional<Selection.Output> withoutNestedSecrets(Selection.Output copy, int index) {
            Column column = copy.column();
            return NestedSecrets.without(column.type())
                    .map(left -> left.type().equals(column.type())
                            ? copy
                            : Selection.Output.computed(column.withType(left.type()), index, left.stripper()::strip));
        }

        @Override
        public Option<?> option() {
            return keeps ? INCLUDE : listed.isEmpty() && withoutSecrets ? SECRETS : EXCLUDE;
        }

        @Override
        public String identity() {
            return listed + (withoutSecrets ? " and secrets" : "");
        }
    }
}
