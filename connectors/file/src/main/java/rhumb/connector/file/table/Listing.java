package rhumb.connector.file.table;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import rhumb.connector.file.FileOptions;
import rhumb.connector.file.rows.FileExceptions;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Spelling;
import rhumb.spi.storage.Storage;

/**
 * The files that a path means, by name: one file, all under a folder, or those that a glob matches. Below the root, a
 * name that starts with a dot or an underscore is hidden.
 */
public record Listing(Path root, List<Path> files) {
    private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

    public static Listing of(String typed) {
        String text = FileOptions.withoutScheme(typed);
        try {
            Path path = Storage.path(text);
            Matcher wildcard = WILDCARD.matcher(text);
            if (Files.isDirectory(path)) {
                return new Listing(path, under(path, Integer.MAX_VALUE));
            } else if (Files.isRegularFile(path)) {
                return new Listing(path, List.of(path));
            } else if (Files.exists(path)) {
                throw new JobException("cannot read " + text
                        + ": it is a pipe or a device, and a file is read more than once.\n  Save it to a file first.");
            } else if (!wildcard.find()) {
                throw new JobException("cannot read " + text + ": there is no such file or folder."
                        + Spelling.didYouMean(path.getFileName().toString(), siblings(path))
                        + (path.isAbsolute()
                                ? ""
                                : "\n  A relative path starts at " + Path.of("").toAbsolutePath() + "."));
            }
            int split = text.lastIndexOf('/', wildcard.start()) + 1;
            return matching(Storage.path(text.substring(0, split)), text.substring(split));
        } catch (InvalidPathException | PatternSyntaxException e) {
            throw new JobException(
                    "cannot read " + text + ": it is neither a path nor a glob such as data/*.parquet.", e);
        }
    }

    /** The visible files under a folder, down to a depth of which its own files have 1. */
    public static List<Path> under(Path folder, int depth) {
        List<Path> files = new ArrayList<>();
        try {
            Files.walkFileTree(folder, Set.of(FileVisitOption.FOLLOW_LINKS), depth, new SimpleFileVisitor<>() {
                @Override
                public FileVisitResult preVisitDirectory(Path inner, BasicFileAttributes attributes) {
                    return !inner.equals(folder) && isHidden(inner)
                            ? FileVisitResult.SKIP_SUBTREE
                            : FileVisitResult.CONTINUE;
                }

                @Override
                public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                    if ((attributes.isRegularFile() || attributes.isSymbolicLink()) && !isHidden(file)) {
                        files.add(file);
                    }
                    return FileVisitResult.CONTINUE;
                }

                @Override
                public FileVisitResult visitFileFailed(Path file, IOException cause) throws IOException {
                    // A running sink renames its hidden files at any moment.
                    return !file.equals(folder) && isHidden(file)
                            ? FileVisitResult.CONTINUE
                            : super.visitFileFailed(file, cause);
                }
            });
        } catch (IOException e) {
            throw FileExceptions.unreadable(folder, e);
        }
        Collections.sort(files);
        return files;
    }

    public Listing filtered(Predicate<Path> kept) {
        return new Listing(root, files.stream().filter(kept).toList());
    }

    private static Listing matching(Path root, String glob) {
        // As in a shell, **/ also matches no folder at all.
        PathMatcher matcher = FileSystems.getDefault().getPathMatcher("glob:" + glob.replace("**/", "{**/,}"));
        int depth = glob.contains("**") ? Integer.MAX_VALUE : glob.split("/", -1).length;
        return new Listing(root, Files.isDirectory(root) ? under(root, depth) : List.of())
                .filtered(file -> matcher.matches(root.relativize(file)));
    }

    private static boolean isHidden(Path path) {
        String name = path.getFileName().toString();
        return name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
    }

    private static List<String> siblings(Path path) {
        try (Stream<Path> siblings = Files.list(path.toAbsolutePath().resolveSibling(""))) {
            return siblings.map(sibling -> sibling.getFileName().toString()).toList();
        } catch (IOException e) {
            return List.of();
        }
    }
}
