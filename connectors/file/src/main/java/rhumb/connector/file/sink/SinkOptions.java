package rhumb.connector.file.sink;

import java.util.List;
import java.util.Locale;
import rhumb.connector.file.FileOptions;
import rhumb.connector.file.Format;
import rhumb.spi.SaveModes;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;
import rhumb.spi.schema.SchemaValidationMode;

/** The sink's own options. */
final class SinkOptions {
    enum Codec {
        NONE,
        SNAPPY,
        GZIP,
        ZSTD,
        LZ4;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static final int ROW_GROUP = 120_000;
    static final int ORDERED_ROW_GROUP = 20_000;

    static final Option<String> PATH = Option.of(
                    "path", OptionType.TEXT, "The folder. Several tables need one each: `out/${table_name}`.")
            .required();
    static final Option<Format> FORMAT = Option.of(
                    "file_format_type", OptionType.oneOf(Format.class), "The kind of file.")
            .withDefault(Format.CSV);
    static final Option<List<String>> COLUMNS =
            Option.of("sink_columns", OptionType.TEXTS, "The columns to write, in this order. Without it, all.");
    static final Option<Boolean> HEADER = Option.of(
                    "enable_header_write",
                    OptionType.BOOLEAN,
                    "Whether a `csv` or `text` file starts with the columns' names.")
            .withDefault(false);
    static final Option<String> LINE_END = Option.of(
            "row_delimiter",
            OptionType.TEXT.map(FileOptions.matching("\r?\n")).describedAs("\"\\n\" or \"\\r\\n\""),
            "What ends a line. Without it, `\\n`.");
    static final Option<Codec> CODEC = Option.of(
            "compress_codec",
            OptionType.oneOf(Codec.class),
            "For `parquet` any of these, and `snappy` without it. For the others `gzip` or `zstd`, and `none` without it.");
    static final Option<Boolean> PARTITIONED = Option.of(
            "have_partition",
            OptionType.BOOLEAN,
            "Whether `partition_by` applies. Without it, it does where it is set.");
    static final Option<List<String>> PARTITION_BY =
            Option.of("partition_by", OptionType.TEXTS, "The columns whose values name folders: `country=NO/`.");
    static final Option<Boolean> PARTITIONS_IN_FILE = Option.of(
            "is_partition_field_write_in_file",
            OptionType.BOOLEAN,
            "Whether the files hold those columns too. Without it Parquet files do, which keeps their types, and the others do not.");
    static final Option<Integer> FILE_ROWS = Option.of(
                    "batch_size", OptionType.integerFrom(1), "The most rows in a file. A checkpoint ends a file too.")
            .withDefault(1_000_000);
    static final Option<Integer> ROW_GROUP_ROWS = Option.of(
            "row_group_size",
            OptionType.integerFrom(1),
            "The most rows in a Parquet row group. Without it " + ROW_GROUP + ", or " + ORDERED_ROW_GROUP
                    + " with `spatial_order`.");
    static final Option<String> SPATIAL_ORDER = Option.of(
            "spatial_order",
            OptionType.TEXT,
            "A spatial column. A batch job's rows are written at its end, along a Hilbert curve through that column's boxes, so that a query by place skips most of them.");
    static final Option<Boolean> FEATURE_LINES = Option.of(
                    "feature_per_line",
                    OptionType.BOOLEAN,
                    "Whether `geojson` is one feature a line, in `.geojsonl` files, in place of a FeatureCollection.")
            .withDefault(false);

    static final OptionSet ALL = OptionSet.of(
                    PATH,
                    FORMAT,
                    COLUMNS,
                    CODEC,
                    FILE_ROWS,
                    ROW_GROUP_ROWS,
                    SPATIAL_ORDER,
                    PARTITIONED,
                    PARTITION_BY,
                    PARTITIONS_IN_FILE,
                    HEADER,
                    LINE_END,
                    FEATURE_LINES)
            .plus(FileOptions.SHARED)
            .plus(SaveModes.OPTIONS)
            .plus(OptionSet.of(SchemaValidationMode.OPTION))
            .refusing(
                    "single_file_mode",
                    "Each subtask writes a file for each checkpoint. For few files, use parallelism = 1 and a long checkpoint.interval.")
            .refusing("file_name_expression", "Rhumb names the files, so that no two runs share a name.")
            .refusing("filename_extension", "The ending follows from file_format_type.")
            .refusing("partition_dir_expression", "Folders are named column=value.")
            .refusingUnless("custom_filename", "false", "Rhumb names the files, so that no two runs share a name.")
            .refusingUnless("csv_string_quote_mode", "MINIMAL", "A field gets quotes only where it needs them.")
            .refusingUnless("create_empty_file_when_no_data", "false", "A table with no rows gives no file.")
            .refusingUnless(
                    "parquet_avro_write_timestamp_as_int96", "false", "Timestamps get Parquet's TIMESTAMP type.")
            .refusing("parquet_avro_write_fixed_as_int96", "Bytes are written as they are.")
            .refusingUnless(
                    "schema_evolution_enabled",
                    "false",
                    "Files take only inserts. For a table that changes, use the Iceberg sink.")
            // Rhumb always writes exactly once, in the folder itself. The others serve only a format or a name that is
            // refused.
            .ignoring(
                    "tmp_path",
                    "is_enable_transaction",
                    "filename_time_format",
                    "max_rows_in_memory",
                    "sheet_max_rows",
                    "sheet_name",
                    "xml_root_tag",
                    "xml_row_tag",
                    "xml_use_attr_format",
                    "merge_update_event");

    private SinkOptions() {}
}
