package rhumb.connector.elasticsearch;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.flink.api.connector.sink2.Sink;
import rhumb.connector.elasticsearch.catalog.ElasticsearchCatalog;
import rhumb.connector.elasticsearch.lifecycle.IndexReplacements;
import rhumb.connector.elasticsearch.lifecycle.IndexTarget;
import rhumb.connector.elasticsearch.lifecycle.RowNamedIndexes;
import rhumb.connector.elasticsearch.plan.Destination;
import rhumb.connector.elasticsearch.plan.LayoutOptions;
import rhumb.connector.elasticsearch.plan.SharedIndexRules;
import rhumb.connector.elasticsearch.plan.SinkOptions;
import rhumb.connector.elasticsearch.plan.SinkPlan;
import rhumb.connector.elasticsearch.verify.DocumentCheck;
import rhumb.connector.elasticsearch.write.FlinkSink;
import rhumb.core.event.Event;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.Catalogs;
import rhumb.spi.Delivery;
import rhumb.spi.InputTable;
import rhumb.spi.SaveModes;
import rhumb.spi.SinkTableFactoryContext;
import rhumb.spi.TableSink;
import rhumb.spi.TableSink.Ability;
import rhumb.spi.Target;
import rhumb.spi.error.Faults;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Spelling;
import rhumb.spi.option.Option;
import rhumb.spi.option.Options;
import rhumb.spi.sink.Replacements;
import rhumb.spi.sink.RowCheck;

/** A planned sink, whose tables and options have passed every check that needs no server. */
final class ElasticsearchSink implements TableSink {
    private final SinkTableFactoryContext context;
    private final List<Destination> destinations = new ArrayList<>();
    private final List<IndexTarget> targets = new ArrayList<>();
    private final List<Target> namedByRows = new ArrayList<>();
    private final SinkPlan plan;
    private final ElasticsearchCatalog catalog;

    /** With a fault, the sink is fit only for more checks. */
    ElasticsearchSink(SinkTableFactoryContext context, Faults faults) {
        this.context = context;
        plan = SinkPlan.of(context);
        Options options = context.options();
        faults.run(() -> checkKnown(
                SinkOptions.EMBED_JSON,
                options.forTable(context.tables().get(0))
                        .find(SinkOptions.EMBED_JSON)
                        .orElse(List.of()),
                context.tables().stream()
                        .flatMap(table -> table.paths().stream())
                        .toList(),
                "a column"));

        faults.run(this::checkTableIndexes);
        Map<String, List<Destination>> byIndex = new LinkedHashMap<>();
        for (InputTable input : context.inputs()) {
            faults.attempt(() -> Destination.of(options, input.table(), faults::add))
                    .ifPresent(destination -> {
                        faults.run(() -> checkKey(destination, input));
                        destinations.add(destination);
                        if (destination.index().fault().isEmpty()) {
                            byIndex.computeIfAbsent(destination.index().toString(), name -> new ArrayList<>())
                                    .add(destination);
                        }
                    });
        }
        faults.run(() -> LayoutOptions.check(options, context.tables(), destinations));
        Optional<ElasticsearchCatalog> opened =
                faults.attempt(() -> Catalogs.open(context, ElasticsearchCatalog.class));
        if (opened.isEmpty()) {
            faults.throwIfAny();
        }
        catalog = opened.orElseThrow();
        for (List<Destination> sharing : byIndex.values()) {
            faults.run(() -> SharedIndexRules.checkIds(sharing));
            faults.run(() -> SharedIndexRules.checkLayouts(sharing));
            if (sharing.get(0).index().dependsOnRow()) {
                faults.run(() -> SaveModes.requireNoneActsOn("indexes whose names depend on the rows", options));
                if (options.get(SinkOptions.CREATE_ALIAS)) {
                    faults.add(options.refusal(
                            SinkOptions.CREATE_ALIAS,
                            "create_alias does not apply to indexes whose names depend on the rows.\n  Remove it."));
                }
                namedByRows.add(new RowNamedIndexes(catalog, plan, sharing));
            } else {
                faults.run(() -> targets.add(new IndexTarget(catalog, plan, sharing)));
            }
        }
    }

    private ElasticsearchSink(ElasticsearchSink whole, Set<TableId> tables) {
        context = whole.context;
        catalog = whole.catalog;
        plan = whole.plan.only(tables);
        Predicate<Target> isKept = target -> tables.containsAll(target.tables());
        whole.destinations.stream()
                .filter(each -> tables.contains(each.table().id()))
                .forEach(destinations::add);
        whole.targets.stream().filter(isKept).forEach(targets::add);
        whole.namedByRows.stream().filter(isKept).forEach(namedByRows::add);
    }

    @Override
    public Optional<TableSink> only(Set<TableId> tables) {
        return Optional.of(new ElasticsearchSink(this, tables));
    }

    @Override
    public Optional<RowCheck> rowCheck(CatalogTable table, RowCheck.Against against) {
        return destinations.stream()
                .filter(destination -> destination.table().equals(table))
                .findFirst()
                .map(destination -> DocumentCheck.of(destination, catalog, against));
    }

    @Override
    public List<String> keyToKeepApart(CatalogTable table) {
        return destinations.stream()
                .filter(each -> each.table().id().equals(table.id())
                        && !each.ids().areGenerated()
                        && !each.options().get(SinkOptions.DISJOINT_KEYS))
                .flatMap(each -> Stream.concat(each.ids().columns().stream(), each.index().columns().stream()))
                .distinct()
                .toList();
    }

    @Override
    public Delivery delivery() {
        return destinations.stream().anyMatch(destination -> destination.ids().areGenerated())
                ? Delivery.APPEND
                : Delivery.KEYED;
    }

    @Override
    public Set<Ability> abilities() {
        return Set.of(
                Ability.READ_BACK,
                Ability.REBUILD,
                Ability.CHECK_ROWS,
                Ability.RESYNC,
                Ability.DEAD_LETTERS,
                Ability.REPORT_LAG,
                Ability.FENCE);
    }

    /** A document keeps its fields until it is written again. */
    @Override
    public boolean keepsOldColumns() {
        return true;
    }

    @Override
    public Map<String, String> stateIdentity() {
        Options options = context.options();
        boolean anyNamedByRows =
                destinations.stream().anyMatch(each -> each.index().dependsOnRow());
        Map<String, String> identity = new HashMap<>(Map.of(
                // The engine knows the targets that have fixed names.
                "the index named by each row",
                anyNamedByRows ? options.get(SinkOptions.INDEX) : "",
                SinkOptions.PRIMARY_KEYS.name(),
                String.join(", ", options.find(SinkOptions.PRIMARY_KEYS).orElse(List.of())),
                SinkOptions.KEY_DELIMITER.name(),
                options.get(SinkOptions.KEY_DELIMITER),
                SinkOptions.ID_PREFIX.name(),
                options.find(SinkOptions.ID_PREFIX).orElse("")));
        for (Option<String> option : List.of(SinkOptions.ROUTING, SinkOptions.PIPELINE)) {
            options.find(option).ifPresent(text -> identity.put(option.name(), text));
        }
        return identity;
    }

    @Override
    public List<Target> targets() {
        return List.copyOf(targets);
    }

    @Override
    public List<Target> targetsNamedByRows() {
        return List.copyOf(namedByRows);
    }

    @Override
    public Sink<Event> createFlinkSink() {
        return new FlinkSink(plan, context.deadLetters());
    }

    @Override
    public List<Option<?>> namingOptions() {
        return List.of(SinkOptions.INDEX, SinkOptions.TABLE_INDEXES);
    }

    @Override
    public Replacements replacements() {
        if (destinations.stream().anyMatch(destination -> destination.index().dependsOnRow())) {
            throw context.options()
                    .refusal(
                            SinkOptions.INDEX,
                            "cannot rebuild indexes whose names depend on the rows.\n  Use a fixed name, or ${table_name}.");
        }
        return new IndexReplacements(catalog, context.options(), targets);
    }

    @Override
    public void close() {
        catalog.close();
    }

    private static void checkKey(Destination destination, InputTable input) {
        input.lackInOldRows(SinkOptions.PRIMARY_KEYS.name(), destination.ids().columns())
                .ifPresent(lack -> {
                    throw destination
                            .options()
                            .refusal(
                                    SinkOptions.PRIMARY_KEYS,
                                    lack + "\n  Remove the option, so that the key makes the ids.");
                });
        input.lackInOldRows(SinkOptions.INDEX.name(), destination.index().columns())
                .ifPresent(lack -> {
                    throw destination
                            .options()
                            .refusal(
                                    SinkOptions.INDEX,
                                    lack
                                            + "\n  Use one index with filtered aliases, or give each index a sink of its own behind a Sql transform with WHERE.");
                });
        input.lackInOldRows(SinkOptions.ROUTING.name(), destination.routing().columns())
                .ifPresent(lack -> {
                    throw destination
                            .options()
                            .refusal(
                                    SinkOptions.ROUTING,
                                    lack + "\n  Route by a column of the key, or remove the option.");
                });
        if (destination.ids().areGenerated() && input.changes().hasUpdatesOrDeletes()) {
            throw new JobException(destination.cannotWrite()
                    + "\n  The table has no primary key, so an update or a delete could not find its document."
                    + "\n  Give the table a key, or name columns that tell its rows apart in primary_keys.");
        }
    }

    private void checkTableIndexes() {
        List<String> tables =
                context.tables().stream().map(table -> table.name().toString()).toList();
        Map<String, String> indexes =
                context.options().find(SinkOptions.TABLE_INDEXES).orElse(Map.of());
        checkKnown(SinkOptions.TABLE_INDEXES, indexes.keySet(), tables, "one");
    }

    private void checkKnown(Option<?> option, Collection<String> names, Collection<String> known, String kind) {
        for (String name : names) {
            if (!known.contains(name)) {
                throw context.options()
                        .refusal(
                                option,
                                option.name() + " names \"" + name + "\", which is not " + kind
                                        + " of the sink's tables." + Spelling.didYouMean(name, known));
            }
        }
    }
}
