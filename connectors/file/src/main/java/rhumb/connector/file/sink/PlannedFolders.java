package rhumb.connector.file.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.connector.sink2.Sink;
import org.jspecify.annotations.Nullable;
import rhumb.connector.file.FileOptions;
import rhumb.connector.file.rows.FileColumns;
import rhumb.core.event.Event;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.spi.Delivery;
import rhumb.spi.JobMode;
import rhumb.spi.SinkTableFactoryContext;
import rhumb.spi.TableSink;
import rhumb.spi.Target;
import rhumb.spi.error.Faults;
import rhumb.spi.option.Option;
import rhumb.spi.sink.RowCheck;
import rhumb.spi.storage.Storage;

/** The planned sink: a folder for each table, or for several with the same columns. */
record PlannedFolders(SinkTableFactoryContext context, List<Folder> folders) implements TableSink {
    /** The options that must be the same for all of a folder's files. */
    private static final List<Option<?>> OF_EVERY_FILE = Stream.concat(
                    FileOptions.SHARED.options().stream(),
                    Stream.of(
                            SinkOptions.COLUMNS,
                            SinkOptions.HEADER,
                            SinkOptions.LINE_END,
                            SinkOptions.PARTITIONS_IN_FILE,
                            SinkOptions.FEATURE_LINES,
                            SinkOptions.SPATIAL_ORDER))
            .toList();

    private static final ZonedDateTime SAMPLE_TIME = ZonedDateTime.parse("2001-02-03T16:05:06.123456789Z");

    static PlannedFolders plan(SinkTableFactoryContext context) {
        Faults faults = new Faults();
        Map<String, List<Output>> byFolder = new LinkedHashMap<>();
        for (CatalogTable table : context.tables()) {
            faults.attempt(() -> OutputPlanner.plan(table, context.options(), context.mode()))
                    .ifPresent(output -> byFolder.computeIfAbsent(output.folder(), folder -> new ArrayList<>())
                            .add(output));
        }
        byFolder.forEach((folder, outputs) -> outputs.stream()
                .filter(output -> !shape(output).equals(shape(outputs.get(0))))
                .findFirst()
                .ifPresent(other -> faults.add(context.options()
                        .refusal(
                                SinkOptions.PATH,
                                "cannot write both " + outputs.get(0).input().id() + " and "
                                        + other.input().id() + " to folder " + folder
                                        + ": their columns differ.\n  Give each a folder of its own: path = \"" + folder
                                        + "/${table_name}\""))));
        return faults.orThrow(new PlannedFolders(
                context,
                byFolder.entrySet().stream()
                        .map(entry -> new Folder(Storage.path(entry.getKey()), entry.getValue(), export(context)))
                        .toList()));
    }

    private static @Nullable PublishedFiles export(SinkTableFactoryContext context) {
        return context.mode() == JobMode.BATCH ? PublishedFiles.in(context.folder()) : null;
    }

    private static List<List<String>> shape(Output output) {
        return output.columns().stream()
                .map(column -> List.of(column.name(), FileColumns.spell(column)))
                .toList();
    }

    @Override
    public Delivery delivery() {
        return Delivery.APPEND;
    }

    @Override
    public Set<Ability> abilities() {
        return Set.of(Ability.CHECK_ROWS, Ability.DEAD_LETTERS);
    }

    @Override
    public List<Target> targets() {
        return List.copyOf(folders);
    }

    /** A folder's files are read as one table, and rows that wait to be ordered are kept with the files' columns. */
    @Override
    public Map<String, String> stateIdentity() {
        Map<String, String> identity = new HashMap<>();
        identity.put(
                SinkOptions.FORMAT.name(),
                context.options().get(SinkOptions.FORMAT).toString());
        List<Output> outputs =
                folders.stream().flatMap(folder -> folder.outputs().stream()).toList();
        identity.put(
                SinkOptions.PARTITION_BY.name(),
                spell(outputs, output -> output.partitions().stream().map(Column::name)));
        for (Option<?> option : OF_EVERY_FILE) {
            identity.put(option.name(), spell(outputs, output -> output.options().find(option).stream()));
        }
        for (Output output : outputs) {
            if (output.order() >= 0) {
                identity.put(
                        "what spatial_order holds of " + output.input().id(),
                        shape(output) + " for " + output.folder());
            }
        }
        return identity;
    }

    private static String spell(List<Output> outputs, Function<Output, Stream<?>> values) {
        return outputs.stream()
                .flatMap(values)
                .map(value ->
                        value instanceof DateTimeFormatter pattern ? pattern.format(SAMPLE_TIME) : value.toString())
                .distinct()
                .collect(Collectors.joining(", "));
    }

    @Override
    public Optional<RowCheck> rowCheck(CatalogTable table, RowCheck.Against against) {
        return folders.stream()
                .flatMap(folder -> folder.outputs().stream()
                        .filter(output -> output.input().id().equals(table.id()))
                        .map(output -> against == RowCheck.Against.PRESENT_TARGET ? folder.fitted(output) : output))
                .findFirst()
                .map(RowProjection::new)
                .map(form -> RowCheck.of(form::check));
    }

    @Override
    public Sink<Event> createFlinkSink() {
        String owner = UUID.nameUUIDFromBytes((context.jobName() + "\n" + context.stepId()).getBytes(UTF_8))
                .toString()
                .substring(0, 8);
        return new FileSink(
                owner,
                folders.stream()
                        .flatMap(folder -> folder.outputs().stream().map(folder::fitted))
                        .toList(),
                context.deadLetters(),
                export(context));
    }
}
