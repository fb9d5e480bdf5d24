package rhumb.cdc.index;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;

/** The files of one job's journals. Their names sort by age. Any thread may use it. */
public record JournalFolder(Path path) {
    private static final String PREFIX = "links-";
    private static final int DIGITS = 10;

    /** Puts all up to the mark on the disk. It must have been {@linkplain RowIndex#flush flushed}. */
    public void sync(JournalMark mark) throws IOException {
        force(path.resolve(mark.file()));
    }

    /** Throws where a file of the mark is missing or too short. Reads none. */
    public void require(JournalMark mark) throws IOException {
        for (JournalMark file : mark.files()) {
            if (path.resolve(file.file()).toFile().length() < file.bytes()) {
                throw new IOException(file.file() + " is missing or cut off");
            }
        }
    }

    /** Once a checkpoint holds the mark, no older file that it lacks can be needed again. */
    public void deleteUnusedBefore(JournalMark mark) throws IOException {
        List<String> used = mark.files().stream().map(JournalMark::file).toList();
        for (String name : names()) {
            if (name.compareTo(mark.file()) < 0 && !used.contains(fileOf(name))) {
                Files.deleteIfExists(path.resolve(name));
            }
        }
    }

    /** The file that a piece of a {@link JournalArchive} belongs to. */
    static String fileOf(String piece) {
        return piece.replaceFirst("\\.\\d{1,18}$", "");
    }

    /** The random part keeps a process that has lost the job from writing into its successor's file. */
    Path createFile() throws IOException {
        Files.createDirectories(path);
        long last = names().stream()
                .mapToLong(name -> Long.parseLong(name, PREFIX.length(), PREFIX.length() + DIGITS, 10))
                .max()
                .orElse(0);
        Path file = Files.createFile(path.resolve(
                String.format(Locale.ROOT, "%s%0" + DIGITS + "d-%s.v1", PREFIX, last + 1, UUID.randomUUID())));
        force(path);
        return file;
    }

    private List<String> names() throws IOException {
        try (Stream<Path> files = Files.list(path)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.matches(PREFIX + "\\d{" + DIGITS + "}-.*"))
                    .toList();
        }
    }

    private static void force(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ)) {
            channel.force(false);
        }
    }
}
