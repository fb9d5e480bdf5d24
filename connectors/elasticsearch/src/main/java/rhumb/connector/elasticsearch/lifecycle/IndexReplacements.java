package rhumb.connector.elasticsearch.lifecycle;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import rhumb.connector.elasticsearch.catalog.ElasticsearchCatalog;
import rhumb.connector.elasticsearch.client.Json;
import rhumb.connector.elasticsearch.mapping.IndexState;
import rhumb.spi.SaveModes;
import rhumb.spi.error.Figures;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;
import rhumb.spi.option.Options;
import rhumb.spi.sink.Replacements;

/** Makes new indexes beside a sink's own, and turns each name into an alias of its new index. */
public record IndexReplacements(ElasticsearchCatalog catalog, Options options, List<IndexTarget> targets)
        implements Replacements {

    @Override
    public void check() {
        for (IndexState index : planned()) {
            List<IndexState> serving = catalog.indexes(index.name());
            if (serving.size() > 1) {
                throw new JobException(
                        "cannot rebuild alias \"" + index.name() + "\": it has " + serving.size()
                                + " indexes, and one new index would hide all their documents.\n  Name an alias that has one index.");
            } else if (serving.isEmpty() && copiesLayout()) {
                throw options.refusal(
                        SaveModes.SCHEMA,
                        "cannot rebuild index \"" + index.name()
                                + "\": it does not exist, and with schema_save_mode = " + options.get(SaveModes.SCHEMA)
                                + " the new index copies its mappings.\n  Create it, or use CREATE_SCHEMA_WHEN_NOT_EXIST.");
            }
            serving.forEach(old -> warnOfLosses(index.name(), old));
        }
    }

    @Override
    public Map<String, Long> rowsOfOthers() {
        Map<String, Long> counts = new LinkedHashMap<>();
        for (IndexTarget target : targets) {
            String name = target.planned().name();
            for (IndexState old : catalog.indexes(name)) {
                // What the alias filters out may be read through another alias, which moves too.
                boolean filtered = old.aliases().path(name).has("filter");
                long unseen = filtered ? catalog.count(old.name()) - catalog.count(name) : 0;
                counts.put(target.describe(), target.countForeign() + unseen);
            }
        }
        counts.values().removeIf(count -> count <= 0);
        return counts;
    }

    @Override
    public String layout() {
        return planned().stream()
                .map(index -> index.name() + (copiesLayout() ? " as a copy" : "") + index.description())
                .collect(Collectors.joining("\n"));
    }

    @Override
    public void create(String suffix) {
        for (IndexTarget target : targets) {
            IndexState index = target.planned();
            String name = index.name() + suffix;
            catalog.create(
                    copiesLayout()
                            ? target.layout()
                                    .copyOf(catalog.indexes(index.name()).get(0), name)
                            : new IndexState(name, index.description()));
        }
    }

    @Override
    public void drop(String suffix) {
        for (IndexState index : planned()) {
            catalog.indexes(index.name() + suffix).stream()
                    .filter(made -> !made.aliases().has(index.name()))
                    .forEach(made -> catalog.drop(made.name()));
        }
    }

    @Override
    public List<Size> sizes(String suffix) {
        return planned().stream()
                .map(IndexState::name)
                .flatMap(name -> catalog.indexes(name).stream()
                        .map(old -> new Size(
                                "index \"" + name + "\"", catalog.count(old.name()), catalog.count(name + suffix))))
                .toList();
    }

    @Override
    public void swapIn(String suffix, Displaced displaced) {
        ArrayNode actions = Json.MAPPER.createArrayNode();
        List<String> news = new ArrayList<>();
        List<IndexCopy> copies = new ArrayList<>();
        for (IndexState index : planned()) {
            String name = index.name();
            String fresh = name + suffix;
            List<IndexState> serving = catalog.indexes(name);
            if (serving.stream().anyMatch(old -> old.name().equals(fresh))) {
                continue;
            }
            // Counting refreshes it, or else a reader would miss the documents of the last second.
            String served = "Alias \"" + name + "\" now serves index \"" + fresh + "\", with "
                    + Figures.number(catalog.count(fresh)) + " documents.";
            for (IndexState old : serving) {
                moveAliases(name, old, fresh, actions);
                if (!old.name().equals(name)) {
                    served += kept(old.name());
                } else if (displaced == Displaced.COPIED && catalog.count(name) > 0) {
                    String copy = name + "-before" + suffix;
                    copies.add(new IndexCopy(catalog, old, copy));
                    served += kept(copy);
                } else {
                    served += " The old index had that name itself, so it is deleted.";
                }
            }
            if (serving.stream().allMatch(old -> old.name().equals(name))) {
                actions.addObject().putObject("add").put("index", fresh).put("alias", name);
            }
            news.add(served);
        }
        try {
            copies.forEach(IndexCopy::make);
            if (!actions.isEmpty()) {
                catalog.client()
                        .send("POST", "/_aliases", Map.of("actions", actions))
                        .require("swap the aliases");
            }
        } catch (JobException e) {
            copies.forEach(IndexCopy::abandon);
            throw e;
        }
        news.forEach(UserLog::info);
    }

    /** Each has the name that the job writes to. */
    private List<IndexState> planned() {
        return targets.stream().map(IndexTarget::planned).toList();
    }

    private static String kept(String index) {
        return " The old index is kept as \"" + index + "\", and gets no more changes: delete it once you are content.";
    }

    /** Every alias goes along, with its filter, since the old index is about to go stale. */
    private void moveAliases(String name, IndexState old, String fresh, ArrayNode actions) {
        boolean holdsTheName = old.name().equals(name);
        old.aliases().forEachEntry((alias, properties) -> {
            if (!alias.equals(name)
                    && planned().stream().anyMatch(other -> other.name().equals(alias))) {
                return;
            }
            if (!holdsTheName) {
                actions.addObject().putObject("remove").put("index", old.name()).put("alias", alias);
            }
            actions.addObject()
                    .putObject("add")
                    .put("index", fresh)
                    .put("alias", alias)
                    .setAll((ObjectNode) properties);
        });
        if (holdsTheName) {
            actions.addObject().putObject("remove_index").put("index", name);
        }
    }

    /** A job that may not make an index has its mappings from the user. */
    private boolean copiesLayout() {
        SaveModes.Schema mode = options.get(SaveModes.SCHEMA);
        return mode == SaveModes.Schema.ERROR_WHEN_SCHEMA_NOT_EXIST || mode == SaveModes.Schema.IGNORE;
    }

    private void warnOfLosses(String name, IndexState old) {
        if (old.name().equals(name)) {
            UserLog.warn(
                    "\"" + name
                            + "\" is an index and not yet an alias, so the swap has to free its name. A search that is under way at that instant can fail.");
        }
        if (!old.isMadeByRhumb() && !copiesLayout()) {
            UserLog.warn("index \"" + old.name()
                    + "\" was not made by Rhumb, and the new one gets its mappings and settings from the job file."
                    + "\n  To copy those of the old one, set schema_save_mode = ERROR_WHEN_SCHEMA_NOT_EXIST.");
        }
    }
}
