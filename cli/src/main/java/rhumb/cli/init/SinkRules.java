package rhumb.cli.init;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.Key;
import rhumb.core.table.TableId;
import rhumb.core.type.BasicType;
import rhumb.engine.plan.Connectors;
import rhumb.spi.Changes;
import rhumb.spi.InputTable;
import rhumb.spi.JobMode;
import rhumb.spi.SinkTableFactoryContext;
import rhumb.spi.TableSinkFactory;
import rhumb.spi.error.Faults;
import rhumb.spi.error.JobException;
import rhumb.spi.option.Options;

/** Asks the search sink which names it takes, by planning it for a table of one column. That touches no server. */
final class SinkRules {
    static final String SINK = "Elasticsearch";

    private static final Pattern PLAIN = Pattern.compile("[A-Za-z][A-Za-z0-9_]{0,199}");

    private final TableSinkFactory factory = Connectors.sinks().factories().stream()
            .filter(each -> each.name().equals(SINK))
            .findFirst()
            .orElseThrow();
    private final List<String> hosts;

    /** Refuses hosts that the sink would, and a prefix with which no index could start. */
    SinkRules(InitRequest request) {
        hosts = request.hosts();
        plan("x", "id");
        if (!takesIndex(request.indexPrefix() + "x")) {
            throw new JobException("no index's name can start with \"" + request.indexPrefix()
                    + "\".\n  Give --index-prefix letters, digits, - and _, with a letter first.");
        }
    }

    boolean takesIndex(String name) {
        // The sink reads ${ as a column, and servers hide an index whose name starts with a dot.
        return PLAIN.matcher(name).matches()
                || (!name.contains("${") && !name.startsWith(".") && new Faults().run(() -> plan(name, "id")));
    }

    boolean takesColumn(String name) {
        // A server reads a dot as a path, which may collide with another column or lead nowhere.
        return PLAIN.matcher(name).matches() || (!name.contains(".") && new Faults().run(() -> plan("x", name)));
    }

    private void plan(String index, String column) {
        CatalogTable table = new CatalogTable(
                "",
                TableId.of("table"),
                List.of(Column.of(column, BasicType.INT)),
                List.of(Key.primary(List.of(column))),
                null);
        Options options = Options.of(SINK, FlagOptions.of(Map.of("hosts", hosts, "index", index)), factory.options());
        factory.createSink(new SinkTableFactoryContext(
                        SINK, options, JobMode.BATCH, "init", "init", List.of(new InputTable(table, Changes.INSERTS))))
                .close();
    }
}
