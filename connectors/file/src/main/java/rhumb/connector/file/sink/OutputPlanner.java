package rhumb.connector.file.sink;

import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import rhumb.connector.file.FileOptions;
import rhumb.connector.file.Format;
import rhumb.connector.file.parquet.ParquetWriter;
import rhumb.connector.file.rows.FileColumns;
import rhumb.core.geometry.SpatialReferences;
import rhumb.core.json.SpatialColumns;
import rhumb.core.json.TextValues;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.spi.JobMode;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Spelling;
import rhumb.spi.option.Option;
import rhumb.spi.option.Options;
import rhumb.spi.storage.Storage;

/** Checks one table against the sink's options, and says what its files hold. */
final class OutputPlanner {
    private final CatalogTable table;
    private final Options options;
    private final Format format;
    private final List<String> faults = new ArrayList<>();

    private OutputPlanner(CatalogTable table, Options options) {
        this.table = table;
        this.options = options;
        this.format = options.get(SinkOptions.FORMAT);
    }

    static Output plan(CatalogTable table, Options options, JobMode mode) {
        OutputPlanner planner = new OutputPlanner(table, options.forTable(table));
        planner.checkOptions(mode);
        return planner.output(options.get(SinkOptions.PATH));
    }

    private void checkOptions(JobMode mode) {
        FileOptions.checkPointColumns(options, format);
        FileOptions.requireFormat(options, format, Set.of(Format.PARQUET), SinkOptions.ROW_GROUP_ROWS);
        FileOptions.requireFormat(options, format, Set.of(Format.GEOJSON), SinkOptions.FEATURE_LINES);
        if (options.find(SinkOptions.CODEC)
                        .filter(Set.of(SinkOptions.Codec.SNAPPY, SinkOptions.Codec.LZ4)::contains)
                        .isPresent()
                && format != Format.PARQUET) {
            throw options.refusal(SinkOptions.CODEC, "a " + format + " file is compressed with gzip or zstd only.");
        } else if (options.has(SinkOptions.SPATIAL_ORDER) && mode != JobMode.BATCH) {
            throw options.refusal(
                    SinkOptions.SPATIAL_ORDER,
                    "spatial_order writes the rows when the job ends, and the job's mode is STREAMING.\n  Use job.mode = BATCH, or remove it.");
        } else if (options.find(SinkOptions.PARTITIONED).orElse(false)
                && options.find(SinkOptions.PARTITION_BY).orElse(List.of()).isEmpty()) {
            throw options.refusal(SinkOptions.PARTITIONED, "have_partition needs the columns in partition_by.");
        } else if (!options.get(FileOptions.ENCODING).canEncode()) {
            throw options.refusal(
                    FileOptions.ENCODING, options.get(FileOptions.ENCODING) + " can be read but not written.");
        }
    }

    private Output output(String pathAsTyped) {
        List<Column> partitions = options.find(SinkOptions.PARTITIONED).orElse(true)
                ? columns(SinkOptions.PARTITION_BY, List.of())
                : List.of();
        partitions.stream()
                .filter(column -> !TextValues.hasTextForm(column.type()))
                .forEach(column -> fault(
                        column,
                        "is " + column.sqlSpelling() + ", which cannot name a folder. Take it out of partition_by."));
        List<Column> columns = new ArrayList<>(columns(SinkOptions.COLUMNS, table.columns()));
        if (!options.find(SinkOptions.PARTITIONS_IN_FILE).orElse(format == Format.PARQUET)) {
            columns.removeAll(partitions);
        }
        if (columns.isEmpty()) {
            faults.add("no column is left for the files. Set is_partition_field_write_in_file = true.");
        }
        columns.forEach(this::check);
        Optional<Column> geometry = options.find(FileOptions.GEOMETRY_COLUMN)
                .map(name -> spatial(FileOptions.GEOMETRY_COLUMN, name))
                .or(() -> columns.stream()
                        .filter(column -> column.type().sqlType().isSpatial())
                        .findFirst());
        if (options.has(FileOptions.LONGITUDE_COLUMN)) {
            checkPoint(columns, geometry);
        }
        if (!faults.isEmpty()) {
            throw new JobException("cannot write " + table.id() + " to " + format + " files in "
                    + options.get(SinkOptions.PATH) + "\n  " + String.join("\n  ", faults));
        }
        int order = options.find(SinkOptions.SPATIAL_ORDER)
                .map(name -> table.columns().indexOf(spatial(SinkOptions.SPATIAL_ORDER, name)))
                .orElse(-1);
        return new Output(
                table,
                options,
                folder(pathAsTyped),
                List.copyOf(columns),
                partitions,
                geometry.map(Column::name).orElse(""),
                order);
    }

    /** A table's name is data, and must not lead out of the folder. */
    private String folder(String pathAsTyped) {
        String path = FileOptions.withoutScheme(options.get(SinkOptions.PATH));
        if (steps(path).contains("..") && !steps(pathAsTyped).contains("..")) {
            throw options.refusal(
                    SinkOptions.PATH,
                    "the name of table " + table.id() + " makes the path " + path + ", which leads out of its folder.");
        }
        try {
            return Storage.path(path).toAbsolutePath().normalize().toString();
        } catch (InvalidPathException e) {
            throw options.refusal(SinkOptions.PATH, path + " is not a path here: " + e.getReason() + ".");
        }
    }

    private static List<String> steps(String path) {
        return List.of(path.split("/", -1));
    }

    private void check(Column column) {
        String name = column.name();
        if (format == Format.JSON || format == Format.GEOJSON) {
            SpatialColumns.geoJsonFault(column).ifPresent(reason -> fault(column, reason));
        }
        if (!column.type().sqlType().isSpatial()) {
            if (column.shapes().anyMatch(shape -> shape.srid().isEmpty())) {
                fault(
                        column,
                        "is " + column.type()
                                + ", whose shapes declare no SRID. Declare it in the source's table, make them columns of their own, or convert them with ST_AsBinary.");
            } else if (format == Format.PARQUET) {
                ParquetWriter.refusal(column).ifPresent(reason -> fault(column, reason));
            }
        } else if (column.srid().isEmpty() && !column.options().containsKey(Column.CRS)) {
            fault(
                    column,
                    "is " + column.sqlSpelling()
                            + ", and a file's column has one SRID.\n  Cast it to its SRID in a Sql transform: CAST("
                            + name + " AS " + column.type().sqlType() + "(4326))");
        } else if (format == Format.GEOJSON && column.srid().orElse(0) != SpatialReferences.WGS84) {
            fault(
                    column,
                    "is " + FileColumns.spell(column)
                            + ", and GeoJSON holds only SRID 4326.\n  Convert it in a Sql transform: "
                            + (column.srid().orElse(0) == 0 ? "ST_SetSRID(" + name + ", its SRID), then " : "")
                            + "ST_Transform(" + name + ", 4326)");
        } else if (format != Format.PARQUET && column.options().containsKey(Column.CRS)) {
            fault(
                    column,
                    "is " + FileColumns.spell(column)
                            + ", which only Parquet can carry.\n  Give it an SRID in a Sql transform, or 0 for none: ST_SetSRID("
                            + name + ", 0)");
        }
    }

    private void checkPoint(List<Column> columns, Optional<Column> geometry) {
        if (geometry.filter(columns::contains).isEmpty()) {
            faults.add("longitude_column is set, and no spatial column is written.");
        }
        Set<String> names = columns.stream()
                .filter(column -> !geometry.equals(Optional.of(column)))
                .map(Column::name)
                .collect(Collectors.toCollection(HashSet::new));
        for (Option<String> option : List.of(FileOptions.LONGITUDE_COLUMN, FileOptions.LATITUDE_COLUMN)) {
            if (!names.add(options.get(option))) {
                faults.add(option.name() + " is \"" + options.get(option)
                        + "\", the name of another column. Leave that out with sink_columns.");
            }
        }
    }

    private void fault(Column column, String reason) {
        faults.add("column \"" + column.name() + "\" " + reason);
    }

    private List<Column> columns(Option<List<String>> option, List<Column> otherwise) {
        return options.find(option)
                .filter(names -> !names.isEmpty())
                .map(names -> names.stream()
                        .distinct()
                        .map(name -> column(option, name))
                        .toList())
                .orElse(otherwise);
    }

    private Column spatial(Option<String> option, String name) {
        Column column = column(option, name);
        if (!column.type().sqlType().isSpatial()) {
            throw options.refusal(
                    option,
                    option.name() + " needs a spatial column, and \"" + name + "\" is " + column.sqlSpelling() + ".");
        }
        return column;
    }

    private Column column(Option<?> option, String name) {
        return table.column(name)
                .orElseThrow(() -> options.refusal(
                        option,
                        option.name() + " names \"" + name + "\", which is not a column of " + table.id() + "."
                                + Spelling.didYouMean(name, table.columnNames()) + "\n  Its columns are "
                                + table.columnNames() + "."));
    }
}
