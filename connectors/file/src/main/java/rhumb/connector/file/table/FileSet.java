package rhumb.connector.file.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rhumb.connector.file.FileOptions;
import rhumb.connector.file.Format;
import rhumb.connector.file.rows.FileExceptions;
import rhumb.connector.file.text.TextInput;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;
import rhumb.spi.option.Options;

/** The files of one format that a path means. */
public record FileSet(Format format, Path root, List<Path> files) {
    private static final Pattern FEATURE = Pattern.compile("\"type\"\\s*:\\s*\"Feature(Collection)?\"");

    /** Without a format it is the one that the files' names tell. Where some names tell that format, other files are left out. */
    public static FileSet of(String path, Listing listing, Optional<Format> given, Options options) {
        if (listing.files().isEmpty()) {
            return new FileSet(given.orElseThrow(() -> empty(path)), listing.root(), List.of());
        }
        Format named = given.orElseGet(() -> named(path, listing));
        Set<Format> akin =
                named == Format.JSON || named == Format.GEOJSON ? Set.of(Format.JSON, Format.GEOJSON) : Set.of(named);
        List<Path> own = listing.filtered(
                        file -> Format.of(file).filter(akin::contains).isPresent())
                .files();
        List<Path> files = own.isEmpty() ? listing.files() : own;
        if (files.size() < listing.files().size()) {
            Set<Path> kept = Set.copyOf(own);
            UserLog.warn(path + ": left out " + (listing.files().size() - files.size())
                    + " of its files, which are not named as " + named + " files are, such as "
                    + listing.filtered(file -> !kept.contains(file)).files().get(0) + ".");
        }
        boolean features = given.isEmpty()
                && named == Format.JSON
                && FEATURE.matcher(start(new TextInput(files.get(0), options.get(FileOptions.ENCODING))))
                        .find();
        return new FileSet(features ? Format.GEOJSON : named, listing.root(), files);
    }

    static JobException empty(String path) {
        return new JobException("cannot read " + path
                + ": no file is there, so its columns are not known.\n  Check the path and any file_filter_pattern.");
    }

    private static Format named(String path, Listing listing) {
        Set<Format> formats = listing.files().stream()
                .flatMap(file -> Format.of(file).stream())
                .collect(Collectors.toCollection(TreeSet::new));
        if (formats.size() > 1) {
            // Notes lie beside data.
            formats.remove(Format.TEXT);
        }
        if (formats.size() == 1) {
            return formats.iterator().next();
        } else if (formats.isEmpty() && isParquet(listing.files().get(0))) {
            return Format.PARQUET;
        }
        throw new JobException("cannot read " + path
                + (formats.isEmpty()
                        ? ": its kind is not known from its name.\n  Name it .parquet, .csv, .tsv, .json, .jsonl, .geojson, .geojsonl or .txt"
                        : ": it holds files of several kinds: " + formats + ".\n  Choose one with a glob such as *"
                                + formats.iterator().next().extension())
                + ", or set file_format_type in a job.");
    }

    private static boolean isParquet(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(4), UTF_8).equals("PAR1");
        } catch (IOException e) {
            throw FileExceptions.unreadable(file, e);
        }
    }

    private static String start(TextInput input) {
        char[] start = new char[4096];
        try (Reader reader = input.open()) {
            return new String(start, 0, Math.max(0, reader.read(start)));
        } catch (IOException e) {
            throw input.fault(1, e);
        }
    }
}
