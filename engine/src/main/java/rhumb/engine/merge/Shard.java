package rhumb.engine.merge;

import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.engine.direct.TableFlow;
import rhumb.engine.plan.PlannedTransform;
import rhumb.spi.EventMapper;
import rhumb.spi.source.PresentTables;

/**
 * One of the tables of a merge, as a running job needs it to ask for rows by the sink's key.
 *
 * @param source its step's id
 * @param planned as the sink gets it
 * @param key the sink's columns
 * @param origins for each of those that is a copy, the source's column
 * @param constants the text of each column that is the same in all its rows, as those of {@code Metadata} are
 */
record Shard(
        String source,
        PresentTables tables,
        CatalogTable planned,
        List<EventMapper> mappers,
        List<String> key,
        Map<String, String> origins,
        Map<String, String> constants)
        implements Serializable {

    /** Empty where the source has no log, or would have to be read whole for each key. */
    static Optional<Shard> of(TableFlow flow, List<String> key) {
        Map<String, String> origins = new HashMap<>();
        key.forEach(column -> flow.origin(column).ifPresent(origin -> origins.put(column, origin)));
        return flow.source()
                .source()
                .presentTables()
                .filter(tables -> !origins.isEmpty())
                .map(tables -> new Shard(
                        flow.source().step().id(),
                        tables,
                        flow.table(),
                        flow.createMappers(),
                        key,
                        origins,
                        constantsOf(flow)));
    }

    TableId id() {
        return planned.id();
    }

    TableId whole() {
        return planned.whole().orElseThrow();
    }

    /** Two shards can have a key in common only if this is equal. */
    List<?> keySpace() {
        return List.of(whole(), key.stream().map(constants::get).toList());
    }

    /** Whether a row of its own and one of the other shard agree in all that the two have, but for where they are. */
    boolean agrees(Row own, Shard other, Row theirs) {
        List<String> common = own.table().columnNames().stream()
                .filter(column -> theirs.table().column(column).isPresent()
                        && !constants.containsKey(column)
                        && !other.constants.containsKey(column))
                .toList();
        ColumnTexts ownTexts = new ColumnTexts(own.table(), common);
        ColumnTexts theirTexts = new ColumnTexts(theirs.table(), common);
        for (int i = 0; i < common.size(); i++) {
            if (!Objects.equals(ownTexts.textOf(own, i), theirTexts.textOf(theirs, i))) {
                return false;
            }
        }
        return true;
    }

    /** They are what the transforms make of a row of which nothing is known. */
    private static Map<String, String> constantsOf(TableFlow flow) {
        CatalogTable input = flow.sourceTable();
        Row outline = Row.delete(input, 0, new Object[input.columns().size()]);
        for (PlannedTransform step : flow.transforms()) {
            outline = step.outline(outline);
        }
        List<String> columns = outline.table().columnNames();
        ColumnTexts texts = new ColumnTexts(outline.table(), columns);
        Map<String, String> constants = new HashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            String text = texts.textOf(outline, i);
            if (text != null) {
                constants.put(columns.get(i), text);
            }
        }
        return constants;
    }
}
