package rhumb.sql.transform;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.error.JobException;
import rhumb.spi.option.Option;
import rhumb.spi.option.Options;

/** One block of a transform: which tables it is for, and what it does to them. */
record Rule(Options options, Recipe recipe) implements Serializable {
    static final String AFTER_AN_EDIT = "Then send the rows again, with rhumb rebuild or rhumb run --from-scratch.";

    boolean matches(TableId table) {
        return recipe.appliesTo(table)
                && options.find(TableOptions.PATH)
                        .map(path -> path.equals(table.toString()) || path.equals(table.table()))
                        .orElse(true)
                && (!options.has(TableOptions.REGEX)
                        || options.get(TableOptions.REGEX)
                                .matcher(table.toString())
                                .matches());
    }

    /** @param keyOnly why its old rows hold only their key, if so */
    Projection project(CatalogTable input, boolean changelog, @Nullable String keyOnly, Recipe.Stage stage) {
        try {
            Selection selection = recipe.select(input, stage);
            List<String> key = options.find(TableOptions.PRIMARY_KEYS).orElse(List.of());
            CatalogTable output = recipe.named(OutputTable.of(input, selection, key, changelog));
            return keyOnly == null
                    ? new Projection(input, output, selection, written(), Projection.OldRows.AS_THEY_COME)
                    : new Projection(
                            input,
                            OutputTable.ofKeyOnly(input, output, selection, keyOnly),
                            selection,
                            written(),
                            Projection.OldRows.KEY_ONLY);
        } catch (JobException e) {
            String reason = written().describe(e);
            throw refusal("cannot transform " + input.id()
                    + (stage == Recipe.Stage.RUNNING
                            ? " in the schema that it has now: " + reason + "\n  Mend the transform. " + AFTER_AN_EDIT
                            : ": " + reason));
        }
    }

    private WrittenQuery written() {
        return new WrittenQuery(options.fillings(recipe.option()));
    }

    JobException refusal(String message) {
        return options.refusal(recipe.option(), message);
    }

    String identity() {
        return describe(TableOptions.PATH, TableOptions.REGEX, TableOptions.PRIMARY_KEYS) + recipe.identity();
    }

    /** What it does to a table, however that table was chosen. */
    String effect() {
        return describe(TableOptions.PRIMARY_KEYS) + recipe.label() + " = " + recipe.identity();
    }

    private String describe(Option<?>... some) {
        return Stream.of(some)
                .filter(options::has)
                .map(option -> option.name() + " = " + options.get(option) + ", ")
                .collect(Collectors.joining());
    }
}
