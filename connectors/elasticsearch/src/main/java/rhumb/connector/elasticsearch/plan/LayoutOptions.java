package rhumb.connector.elasticsearch.plan;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Spelling;
import rhumb.spi.option.Options;
import rhumb.spi.option.Setting;

/** Refuses an entry of {@code mappings} or {@code table_layouts} that would do nothing. */
public final class LayoutOptions {
    private LayoutOptions() {}

    /** The destinations are those of the tables that have passed their own checks. */
    public static void check(Options sinkOptions, List<CatalogTable> tables, List<Destination> destinations) {
        Options options = sinkOptions.forTable(tables.get(0));
        checkMappings(options, tables, destinations, "the sink's tables");
        for (Options entry : options.find(SinkOptions.TABLE_LAYOUTS).orElse(List.of())) {
            String path = entry.get(SinkOptions.TABLE_PATH);
            List<CatalogTable> named = tables.stream()
                    .filter(table -> TableLayout.namesOf(table.name()).contains(path))
                    .toList();
            if (named.isEmpty()) {
                throw entry.refusal(
                        SinkOptions.TABLE_PATH,
                        "table_layouts names \"" + path + "\", which is not one of the sink's tables."
                                + Spelling.didYouMean(
                                        path,
                                        tables.stream()
                                                .map(table -> table.name().toString())
                                                .toList()));
            }
            checkMappings(entry, named, destinations, path);
        }
    }

    private static void checkMappings(
            Options block, List<CatalogTable> tables, List<Destination> destinations, String whose) {
        Set<String> known = new LinkedHashSet<>();
        tables.forEach(table -> known.addAll(table.columnNames()));
        Set<TableId> ids = tables.stream().map(CatalogTable::id).collect(Collectors.toSet());
        destinations.stream()
                .filter(destination -> ids.contains(destination.table().id()))
                .forEach(destination -> known.addAll(destination.otherFields().keySet()));
        for (Setting.Entry entry :
                block.find(SinkOptions.MAPPINGS).map(Setting.Block::entries).orElse(List.of())) {
            // In "name.analyzer = english" the field is the longest part that names one.
            String name = entry.key();
            while (name.contains(".") && !known.contains(name)) {
                name = name.substring(0, name.lastIndexOf('.'));
            }
            if (name.equals(entry.key()) && !(entry.value() instanceof Setting.Block)) {
                throw new JobException(
                        entry.value().location(), "each entry of mappings is a block: " + name + " { type = keyword }");
            } else if (!known.contains(name)) {
                throw block.refusal(
                        SinkOptions.MAPPINGS,
                        "mappings names \"" + name + "\", which is not a column of " + whose + "."
                                + Spelling.didYouMean(name, known)
                                + "\n  Another field needs a type, and must be an alias, the target of a copy_to, or for an ingest pipeline.");
            }
        }
    }
}
