package rhumb.connector.file.source;

import java.util.List;
import java.util.regex.Pattern;
import rhumb.connector.file.FileOptions;
import rhumb.connector.file.Format;
import rhumb.spi.option.DeclaredSchema;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;

/** The source's own options. */
final class SourceOptions {
    static final Option<String> PATH = Option.of(
                    "path",
                    OptionType.TEXT,
                    "A file, a folder with all that is under it, or a glob such as `data/*.parquet`.")
            .required();
    static final Option<Format> FORMAT = Option.of(
            "file_format_type", OptionType.oneOf(Format.class), "The kind of file. Without it, the files' names tell.");
    static final Option<List<String>> COLUMNS =
            Option.of("read_columns", OptionType.TEXTS, "The columns to read, in this order. Without it, all.");
    static final Option<Pattern> FILTER = Option.of(
            "file_filter_pattern",
            OptionType.TEXT.map(Pattern::compile).describedAs("a regular expression"),
            "Only the files whose whole name, or whole path, it matches are read.");
    static final Option<Boolean> RECURSIVE = Option.of(
                    "recursive_file_scan", OptionType.BOOLEAN, "Whether the folders inside the folder are read too.")
            .withDefault(true);
    static final Option<String> CODEC = Option.of(
            "compress_codec",
            OptionType.TEXT
                    .map(FileOptions.matching("(?i)none|snappy|gzip|zstd|lz4|brotli"))
                    .describedAs("one of none, snappy, gzip, zstd, lz4, brotli"),
            "Not needed: the source tells compression from a file's bytes.");

    static final OptionSet ALL = OptionSet.of(
                    PATH,
                    FORMAT,
                    DeclaredSchema.OPTION,
                    COLUMNS,
                    FILTER,
                    RECURSIVE,
                    FileOptions.PARTITIONS_IN_PATH,
                    FileOptions.SKIPPED_LINES,
                    FileOptions.HEADER_LINE,
                    FileOptions.DECIMAL_SEPARATOR,
                    CODEC)
            .plus(FileOptions.SHARED)
            .refusing("tables_configs", "Give each path a LocalFile block of its own.")
            .refusing(
                    "archive_compress_codec",
                    "Unpack the archive first. Single files may be compressed with gzip or zstd.")
            .refusing("filename_extension", "Use file_filter_pattern.")
            .refusing("file_filter_modified_start", "Use file_filter_pattern.")
            .refusing("file_filter_modified_end", "Use file_filter_pattern.")
            .refusingUnless("row_delimiter", "\n", "Lines end in LF, CRLF or CR.")
            .refusingUnless("sort_files_by_modification_time", "false", "Files are read in the order of their names.")
            .refusingUnless("discovery_mode", "once", "The files are listed once, when the job first starts.")
            .refusingUnless("start_mode", "earliest", "Choose the files with file_filter_pattern.")
            .refusingUnless("sync_mode", "full", "Choose the files with file_filter_pattern.")
            .refusingUnless("post_sync_action", "none", "The source never moves or deletes a file.")
            // These tune SeaTunnel's reader, or serve only a format or a mode that is refused.
            .ignoring(
                    "enable_file_split",
                    "file_split_size",
                    "metalake_type",
                    "sheet_name",
                    "excel_engine",
                    "xml_row_tag",
                    "xml_use_attr_format",
                    "binary_chunk_size",
                    "binary_complete_file_mode",
                    "markdown_rag_metadata_enabled",
                    "pdf_rag_metadata_enabled",
                    "scan_interval",
                    "target_path",
                    "target_hadoop_conf",
                    "update_strategy",
                    "compare_mode",
                    "update_compare_parallelism",
                    "update_compare_bulk_threshold",
                    "backup_path",
                    "retention_max_age",
                    "retention_check_interval");

    private SourceOptions() {}
}
