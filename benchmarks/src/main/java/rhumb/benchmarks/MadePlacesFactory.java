package rhumb.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.connector.datagen.source.GeneratorFunction;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Event;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.spi.SourceDemands;
import rhumb.spi.SourceTableFactoryContext;
import rhumb.spi.TableSource;
import rhumb.spi.TableSourceFactory;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Options;

/** The {@code MadePlaces} source, for one subtask. Its clock stops after the sink's last flush and the last checkpoint. */
public final class MadePlacesFactory implements TableSourceFactory {
    private static final Option<Long> ROWS =
            Option.of("rows", OptionType.longFrom(1), "How many rows to emit.").required();
    private static final Option<List<String>> KEY =
            Option.of("key", OptionType.TEXTS, "The primary key.").required();
    private static final Option<Long> AMONG = Option.of(
                    "among",
                    OptionType.longFrom(0),
                    "Scatters the rows over so many ids, so that they replace earlier ones.")
            .withDefault(0L);
    private static final Option<Long> PER_CHECKPOINT = Option.of(
                    "per_checkpoint",
                    OptionType.longFrom(0),
                    "How many rows to emit for each checkpoint, if not all at once.")
            .withDefault(0L);
    private static final Option<String> ICEBERG_METADATA = Option.of(
            "iceberg_metadata",
            OptionType.TEXT,
            "The clock runs on until a version of the table in this folder has all rows.");

    @Override
    public String name() {
        return "MadePlaces";
    }

    @Override
    public String summary() {
        return "Emits ready-made rows for a benchmark.";
    }

    @Override
    public OptionSet options() {
        return OptionSet.of(ROWS, KEY, AMONG, PER_CHECKPOINT, ICEBERG_METADATA);
    }

    @Override
    public TableSource createSource(SourceTableFactoryContext context) {
        return new PlacesSource(
                context,
                MadePlaces.table(context.options().get(KEY)),
                context.options().get(ROWS));
    }

    private record PlacesSource(SourceTableFactoryContext context, CatalogTable table, long rows)
            implements TableSource {
        @Override
        public List<CatalogTable> getProducedCatalogTables() {
            return List.of(table);
        }

        @Override
        public Source<Event, ?, ?> createFlinkSource(SourceDemands demands) {
            Options options = context.options();
            long limit = options.get(PER_CHECKPOINT);
            return new DataGeneratorSource<>(
                    new Rows(
                            table,
                            rows,
                            options.get(AMONG),
                            options.find(ICEBERG_METADATA).orElse(null)),
                    rows,
                    limit == 0 ? RateLimiterStrategy.noOp() : RateLimiterStrategy.perCheckpoint((int) limit),
                    Types.GENERIC(Event.class));
        }
    }

    private static final class Rows implements GeneratorFunction<Long, Event> {
        private static final long serialVersionUID = 1;

        private final CatalogTable table;
        private final long rows;
        private final long among;
        private final @Nullable String metadata;
        private transient @Nullable MadePlaces places;
        private transient @Nullable Meter meter;

        Rows(CatalogTable table, long rows, long among, @Nullable String metadata) {
            this.among = among;
            this.metadata = metadata;
            this.table = table;
            this.rows = rows;
        }

        @Override
        public void open(SourceReaderContext context) {
            places = new MadePlaces();
            meter = new Meter(rows);
        }

        @Override
        public Event map(Long id) {
            requireNonNull(meter).count(0);
            MadePlaces.Place place = requireNonNull(places).get(id);
            return Row.insert(table, 0, new Object[] {
                among == 0 ? id : MadePlaces.scattered(id, among),
                place.name(),
                place.category(),
                place.rating(),
                place.visits(),
                place.updated(),
                place.tags(),
                place.location()
            });
        }

        @Override
        public void close() throws IOException, InterruptedException {
            while (metadata != null && requireNonNull(meter).hasCountedAll() && !isCommitted(Path.of(metadata))) {
                Thread.sleep(5);
            }
            requireNonNull(meter).stopClock();
            meter.print();
        }

        private boolean isCommitted(Path folder) throws IOException {
            String version = Files.readString(folder.resolve("version-hint.text"));
            return Files.readString(folder.resolve("v" + version + ".metadata.json"))
                    .contains("\"total-records\":\"" + rows + "\"");
        }
    }
}
