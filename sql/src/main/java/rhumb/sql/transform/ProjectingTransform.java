package rhumb.sql.transform;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import rhumb.core.event.Row;
import rhumb.core.event.RowKind;
import rhumb.core.event.Values;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.Changes;
import rhumb.spi.EventMapper;
import rhumb.spi.InputTable;
import rhumb.spi.TableTransform;
import rhumb.spi.TransformTableFactoryContext;
import rhumb.spi.error.Faults;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Spelling;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.Options;

/** The plan of any transform that a {@link Recipe} describes. */
final class ProjectingTransform implements TableTransform {
    private static final Set<RowKind> INSERTS = Set.of(RowKind.INSERT);

    private final Rules rules;
    private final List<CatalogTable> tables = new ArrayList<>();
    private final Map<TableId, Projection> projections = new HashMap<>();
    private final Map<TableId, TableId> inputNames = new HashMap<>();
    private final Set<RowKind> rowKinds = new HashSet<>();
    private final Set<Changes.Control> controls = new HashSet<>();

    private ProjectingTransform(Rules rules) {
        this.rules = rules;
    }

    /** @param own the transform's own options, of which {@code recipes} reads one block */
    static TableTransform plan(TransformTableFactoryContext context, OptionSet own, Function<Options, Recipe> recipes) {
        Set<TableId> insertOnly =
                new HashSet<>(context.tables().stream().map(CatalogTable::id).toList());
        context.inputs().stream()
                .filter(input -> !input.changes().rowKinds().equals(INSERTS))
                .forEach(input -> insertOnly.remove(input.table().id()));
        List<Rule> blocks = blocks(context, own).stream()
                .map(options -> new Rule(options, recipes.apply(options)))
                .toList();
        Map<TableId, String> keyOnly = new HashMap<>();
        context.inputs().forEach(input -> keyOnly.putAll(input.changes().keyOnly()));
        ProjectingTransform transform = new ProjectingTransform(new Rules(blocks, insertOnly, keyOnly));
        Faults faults = new Faults();
        blocks.forEach(rule -> faults.run(() -> transform.checkUsed(rule, context.tables())));
        context.inputs().forEach(input -> faults.run(() -> transform.add(input)));
        return faults.orThrow(transform);
    }

    private static List<Options> blocks(TransformTableFactoryContext context, OptionSet own) {
        Options options = context.options();
        Optional<List<Options>> entries = options.find(TableOptions.perTable(context.connector(), own));
        List<Options> blocks = new ArrayList<>(entries.orElse(List.of()));
        boolean hasOwn = own.plus(OptionSet.of(TableOptions.PRIMARY_KEYS)).options().stream()
                .anyMatch(options::has);
        if (entries.isEmpty() || hasOwn) {
            blocks.add(options);
        }
        return blocks;
    }

    /** A block that is meant for some table and reaches none would let that table pass unchanged. */
    private void checkUsed(Rule rule, List<CatalogTable> inputs) {
        Options options = rule.options();
        List<TableId> matched =
                inputs.stream().map(CatalogTable::name).filter(rule::matches).toList();
        List<String> names =
                inputs.stream().map(input -> input.name().toString()).distinct().toList();
        Option<?> choice = options.has(TableOptions.PATH) ? TableOptions.PATH : TableOptions.REGEX;
        if (matched.isEmpty()) {
            String wanted = String.valueOf(options.get(choice));
            throw options.refusal(
                    choice,
                    choice.name() + " \"" + wanted + "\" matches no table that this block can transform."
                            + Spelling.didYouMean(wanted, names) + "\n  The input's tables are "
                            + Values.describe(String.join(", ", names)) + "."
                            + "\n  If its table has left the job, remove the block too. The job resumes without it.");
        }
        if (options.has(TableOptions.PATH)
                && matched.stream().noneMatch(id -> rules.ruleFor(id).equals(Optional.of(rule)))) {
            throw options.refusal(
                    choice,
                    "an earlier block is for " + matched.get(0)
                            + " already. Use a second transform for a second step.");
        }
    }

    private void add(InputTable input) {
        Optional<Projection> projection = rules.project(input.table(), Recipe.Stage.PLANNING);
        inputNames.put(input.table().id(), input.table().name());
        tables.add(projection.map(Projection::output).orElse(input.table()));
        projection.ifPresent(planned -> projections.put(input.table().id(), planned));
        rowKinds.addAll(input.changes().rowKinds());
        controls.addAll(input.changes().controls());
        if (projection.isPresent() && input.changes().rowKinds().contains(RowKind.UPDATE_AFTER)) {
            rowKinds.addAll(List.of(RowKind.INSERT, RowKind.DELETE));
        }
    }

    @Override
    public List<CatalogTable> tables() {
        return List.copyOf(tables);
    }

    @Override
    public Changes changes() {
        return new Changes(rowKinds, controls, rules.keyOnly());
    }

    @Override
    public Optional<String> origin(TableId table, String column) {
        Projection projection = projections.get(table);
        return projection == null ? Optional.of(column) : projection.origin(column);
    }

    @Override
    public Optional<String> reveals(TableId table, String column) {
        Projection projection = projections.get(table);
        return projection == null ? Optional.of(column) : projection.revealed(column);
    }

    @Override
    public boolean reads(CatalogTable input, String column) {
        try {
            return rules.ruleFor(input.name())
                    .map(rule -> rule.recipe()
                            .select(input, Recipe.Stage.RUNNING)
                            .reads(input.columnNames().indexOf(column)))
                    .orElse(true);
        } catch (JobException unsuitable) {
            // The mapper says so, if a row of that schema ever comes.
            return true;
        }
    }

    @Override
    public Optional<String> whyLeftOut(Row row) {
        return Optional.ofNullable(projections.get(row.table().id())).flatMap(projection -> projection.whyLeftOut(row));
    }

    @Override
    public Row outline(Row partial, CatalogTable output) {
        Projection projection = projections.get(output.id());
        return projection == null ? partial : projection.outline(partial);
    }

    @Override
    public boolean isRepeatable() {
        return projections.values().stream()
                .allMatch(projection -> projection.selection().unsteadyRows() == null
                        && projection.output().columns().stream().noneMatch(Selection::isUnrepeatable));
    }

    @Override
    public Map<String, String> stateIdentity() {
        return rules.all().stream()
                .collect(Collectors.toMap(
                        rule -> rule.recipe().label()
                                + rule.options()
                                        .find(TableOptions.PATH)
                                        .map(path -> " for " + path)
                                        .orElse(""),
                        Rule::identity,
                        (first, second) -> first));
    }

    @Override
    public Optional<String> identityFor(TableId table) {
        return rules.ruleFor(inputNames.getOrDefault(table, table)).map(Rule::effect);
    }

    @Override
    public EventMapper createMapper() {
        return new ProjectingMapper(rules);
    }
}
