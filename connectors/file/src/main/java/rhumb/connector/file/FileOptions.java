package rhumb.connector.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import rhumb.core.event.Values;
import rhumb.spi.error.JobException;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Options;
import rhumb.spi.storage.Storage;

/** The options that say how a file's text is read and written. */
public final class FileOptions {
    public static final String NAME = "LocalFile";

    private static final OptionType<DateTimeFormatter> PATTERN = OptionType.TEXT
            .map(pattern -> new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .appendPattern(pattern)
                    .parseDefaulting(ChronoField.ERA, 1)
                    .toFormatter(Locale.US)
                    .withResolverStyle(ResolverStyle.STRICT))
            .describedAs("a pattern of Java's DateTimeFormatter");

    public static final Option<String> DELIMITER = Option.of(
                    "field_delimiter",
                    OptionType.TEXT
                            .map(text -> text.replace("\\t", "\t")
                                    .replace("\\001", "\001")
                                    .replace("\\u0001", "\001"))
                            .map(matching("[^\"\r\n]{1,16}"))
                            .describedAs("some characters, with no quote or line break"),
                    "What stands between fields. For `csv` a comma is written, and a comma, semicolon, tab or bar is recognized. For `text` it is `\\001`.")
            .alsoSpelled("delimiter");
    public static final Option<Charset> ENCODING = Option.of(
                    "encoding",
                    OptionType.TEXT.map(Charset::forName).describedAs("the name of a character set"),
                    "The characters' encoding, such as `windows-1252`. A byte order mark in the file overrides it.")
            .withDefault(UTF_8);
    public static final Option<DateTimeFormatter> DATE_FORMAT =
            Option.of("date_format", PATTERN, "How a DATE is spelled, such as `dd.MM.yyyy`. Without it, ISO 8601.");
    public static final Option<DateTimeFormatter> DATETIME_FORMAT = Option.of(
            "datetime_format",
            PATTERN,
            "How a TIMESTAMP is spelled, such as `yyyy/MM/dd HH:mm:ss`. Without it, ISO 8601.");
    public static final Option<DateTimeFormatter> TIME_FORMAT = Option.of(
            "time_format", PATTERN, "How a TIME is spelled, such as `HH.mm`. Without it, `HH:mm:ss` and any fraction.");
    public static final Option<String> GEOMETRY_COLUMN = Option.of(
            "geometry_column",
            OptionType.TEXT,
            "The column that is a GeoJSON feature's geometry, or that the longitude and latitude stand for. Without it, the first spatial column; one that the source adds is named `geometry`.");
    public static final Option<String> LONGITUDE_COLUMN = Option.of(
            "longitude_column",
            OptionType.TEXT,
            "The CSV column that holds a point's x. The source finds `lon`, `lng`, `long` and `longitude` by itself.");
    public static final Option<String> LATITUDE_COLUMN = Option.of(
            "latitude_column",
            OptionType.TEXT,
            "The CSV column that holds a point's y. The source finds `lat` and `latitude` by itself.");

    public static final Option<Integer> SKIPPED_LINES = Option.of(
                    "skip_header_row_number",
                    OptionType.integerFrom(0),
                    "How many lines at the start of each `csv` or `text` file are not rows.")
            .withDefault(0);
    public static final Option<Boolean> HEADER_LINE = Option.of(
            "csv_use_header_line",
            OptionType.BOOLEAN,
            "Whether a line names the columns: the first that is not skipped, or the last skipped one where only that holds names. Without it, the file's first lines tell.");
    public static final Option<Boolean> PARTITIONS_IN_PATH = Option.of(
            "parse_partition_from_path",
            OptionType.BOOLEAN,
            "Whether a folder named `column=value` gives its files that column. Without it, it does unless a `schema` leaves the column out.");
    public static final Option<String> DECIMAL_SEPARATOR = Option.of(
            "decimal_separator",
            OptionType.TEXT.map(matching("[.,]")).describedAs("\".\" or \",\""),
            "The decimal mark of a `csv` or `text` file's numbers. Without it a point, or a comma where a file with semicolons plainly uses one.");

    public static final OptionSet SHARED = OptionSet.of(
                    DELIMITER,
                    ENCODING,
                    DATE_FORMAT,
                    DATETIME_FORMAT,
                    TIME_FORMAT,
                    GEOMETRY_COLUMN,
                    LONGITUDE_COLUMN,
                    LATITUDE_COLUMN)
            .refusing("null_format", "Null is an empty field or \\N. Map other spellings in a Sql transform.")
            .refusingUnless("quote_char", "\"", "Fields are quoted with \".")
            .refusing("escape_char", "A quote inside a field is doubled.");

    private FileOptions() {}

    /** Refuses those of the options that are set, unless the format is one that they apply to. */
    public static void requireFormat(Options options, Format format, Set<Format> formats, Option<?>... those) {
        for (Option<?> option : those) {
            if (options.has(option) && !formats.contains(format)) {
                throw options.refusal(
                        option,
                        "option \"" + option.name() + "\" does not apply to file_format_type = " + format
                                + ".\n  Remove it.");
            }
        }
    }

    public static void checkPointColumns(Options options, Format format) {
        requireFormat(options, format, Set.of(Format.CSV, Format.TEXT), LONGITUDE_COLUMN, LATITUDE_COLUMN);
        if (options.has(LONGITUDE_COLUMN) != options.has(LATITUDE_COLUMN)) {
            throw options.refusal(
                    options.has(LONGITUDE_COLUMN) ? LONGITUDE_COLUMN : LATITUDE_COLUMN,
                    "longitude_column and latitude_column go together.\n  Set both.");
        }
    }

    /** A path as the job file or the query gives it, which may be a {@code file:} address. */
    public static String withoutScheme(String path) {
        String plain = path.replaceFirst("^file:(//)?", "");
        if (plain.matches("(?s)[A-Za-z]:\\p{Cntrl}.*")) {
            throw new JobException(
                    "a path has a control character after its drive, as \"C:\\new\" has in a job file.\n  Write / in place of each backslash.");
        } else if (plain.isBlank()
                || plain.indexOf('\0') >= 0
                || (plain.matches("(?s)\\w+://.*") && !Storage.isOnS3(plain))) {
            throw new JobException(
                    Values.describe(path)
                            + " is not a path on this machine.\n  LocalFile reads and writes local or mounted folders, and s3://BUCKET/PATH.");
        }
        return plain;
    }

    /** For an option's type, which then refuses any other text. */
    public static UnaryOperator<String> matching(String regex) {
        return text -> {
            if (!text.matches(regex)) {
                throw new IllegalArgumentException();
            }
            return text;
        };
    }
}
