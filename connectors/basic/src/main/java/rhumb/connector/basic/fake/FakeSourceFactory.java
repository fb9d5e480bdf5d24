package rhumb.connector.basic.fake;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import rhumb.core.event.Event;
import rhumb.core.event.RowKind;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.Changes;
import rhumb.spi.JobMode;
import rhumb.spi.SourceDemands;
import rhumb.spi.SourceTableFactoryContext;
import rhumb.spi.TableSource;
import rhumb.spi.TableSourceFactory;
import rhumb.spi.error.JobException;
import rhumb.spi.option.DeclaredSchema;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.Options;

/** The {@code FakeSource} connector. */
public final class FakeSourceFactory implements TableSourceFactory {
    @Override
    public String name() {
        return "FakeSource";
    }

    @Override
    public String summary() {
        return "Emits listed or random rows of a declared schema. In a streaming job it stays open after its last row.";
    }

    @Override
    public OptionSet options() {
        return FakeOptions.TABLE.plus(OptionSet.of(FakeOptions.TABLES));
    }

    @Override
    public TableSource createSource(SourceTableFactoryContext context) {
        Options options = context.options();
        for (Option<?> option : FakeOptions.TABLE.options()) {
            if (options.has(FakeOptions.TABLES) && options.has(option)) {
                throw options.refusal(
                        option,
                        "\"" + option.name()
                                + "\" stands beside tables_configs, where it would mean nothing.\n  Move it into each table's block.");
            }
        }
        Map<TableId, FakeTable> tables = new LinkedHashMap<>();
        for (Options block : options.find(FakeOptions.TABLES).orElse(List.of(options))) {
            FakeTable table =
                    new FakeTable(block.get(DeclaredSchema.OPTION).toTable(name(), context.defaultTableName()), block);
            if (tables.put(table.table().id(), table) != null) {
                throw new JobException(
                        block.location(),
                        "two tables are named " + table.table().id() + ".\n  Name each in its schema: table = NAME");
            }
            // Refuses a bad value or range now, and not on a task.
            Objects.requireNonNull(table.rows(0));
        }
        return new Planned(context, List.copyOf(tables.values()));
    }

    private record Planned(SourceTableFactoryContext context, List<FakeTable> tables) implements TableSource {
        @Override
        public List<CatalogTable> getProducedCatalogTables() {
            return tables.stream().map(FakeTable::table).toList();
        }

        @Override
        public Changes changes() {
            boolean insertsOnly = tables.stream()
                    .flatMap(table -> table.listedRows().stream())
                    .allMatch(row -> row.kind() == RowKind.INSERT);
            return insertsOnly ? Changes.INSERTS : Changes.CHANGELOG;
        }

        @Override
        public Map<String, String> stateIdentity() {
            return Map.of(
                    "the rows of each table",
                    tables.stream()
                            .map(table -> table.table().id() + ": " + table.rowCount())
                            .collect(Collectors.joining(", ")),
                    "schema",
                    tables.stream().map(FakeTable::describeColumns).collect(Collectors.joining("; ")),
                    "rows",
                    tables.stream().map(FakeTable::listedRowsChecksum).collect(Collectors.joining(", ")));
        }

        @Override
        public Source<Event, ?, ?> createFlinkSource(SourceDemands demands) {
            return new FakeSource(
                    tables, context.mode() == JobMode.BATCH ? Boundedness.BOUNDED : Boundedness.CONTINUOUS_UNBOUNDED);
        }
    }
}
