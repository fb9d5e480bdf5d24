package rhumb.cdc.index;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/**
 * The journals of a state in an object store, where nothing can be appended to. The run works on a local copy, and each
 * checkpoint adds a piece. A file's first piece has its name, and a later one its offset after that.
 *
 * <p>A new piece takes in those before it that are not twice its size, so there are few however many checkpoints there
 * were. Pieces that a crash left overlapping hold the same bytes. For one thread at a time.
 */
public final class JournalArchive {
    /** A piece of this size is not written again. */
    private static final long LARGE = 32 << 20;

    private final Path folder;
    private final NavigableMap<Long, Long> endsByStart = new TreeMap<>();
    private String growing = "";

    public JournalArchive(Path folder) {
        this.folder = folder;
    }

    /** Stores all up to the mark, whose file this run has made. */
    public void add(JournalFolder local, JournalMark mark) throws IOException {
        if (!growing.equals(mark.file())) {
            growing = mark.file();
            endsByStart.clear();
        }
        long start = endsByStart.isEmpty() ? 0 : endsByStart.lastEntry().getValue();
        if (start >= mark.bytes()) {
            return;
        }
        for (Map.Entry<Long, Long> piece : endsByStart.descendingMap().entrySet()) {
            if (piece.getValue() - piece.getKey() >= Math.min(LARGE, 2 * (mark.bytes() - start))) {
                break;
            }
            start = piece.getKey();
        }
        try (InputStream in = Files.newInputStream(local.path().resolve(growing))) {
            in.skipNBytes(start);
            // Not closed after a failure, which would put a short piece in the place of a whole one.
            OutputStream out = Files.newOutputStream(pieceOf(growing, start));
            if (IOUtils.copyLarge(in, out, 0, mark.bytes() - start) < mark.bytes() - start) {
                throw new IOException(growing + " is cut off");
            }
            out.close();
        }
        endsByStart.put(start, mark.bytes());
        for (long merged : List.copyOf(endsByStart.tailMap(start, false).keySet())) {
            endsByStart.remove(merged);
            Files.deleteIfExists(pieceOf(growing, merged));
        }
    }

    /** Throws where a piece of the mark is missing or too short. Reads none. */
    public void require(JournalMark mark) throws IOException {
        for (JournalMark file : mark.files()) {
            piecesOf(file);
        }
    }

    /** Makes the local copy of the mark's files. */
    public void fetch(JournalMark mark, JournalFolder local) throws IOException {
        Files.createDirectories(local.path());
        for (JournalMark file : mark.files()) {
            try (OutputStream out = Files.newOutputStream(local.path().resolve(file.file()))) {
                long copied = 0;
                for (long start : piecesOf(file)) {
                    try (InputStream in = Files.newInputStream(pieceOf(file.file(), start))) {
                        copied += IOUtils.copyLarge(in, out, copied - start, file.bytes() - copied);
                    }
                }
            }
        }
    }

    /** Once a checkpoint holds the mark, no older file that it lacks can be needed again. */
    public void deleteUnusedBefore(JournalMark mark) throws IOException {
        new JournalFolder(folder).deleteUnusedBefore(mark);
    }

    /** The offsets of those that make up the file. */
    private List<Long> piecesOf(JournalMark file) throws IOException {
        NavigableMap<Long, Long> ends = new TreeMap<>();
        try (Stream<Path> entries = Files.list(folder)) {
            for (Path piece : entries.toList()) {
                String name = piece.getFileName().toString();
                if (JournalFolder.fileOf(name).equals(file.file())) {
                    long start = name.equals(file.file())
                            ? 0
                            : Long.parseLong(name.substring(file.file().length() + 1));
                    ends.put(start, start + Files.size(piece));
                }
            }
        }
        Stream.Builder<Long> needed = Stream.builder();
        long covered = 0;
        for (Map.Entry<Long, Long> piece : ends.headMap(file.bytes()).entrySet()) {
            if (piece.getKey() <= covered && covered < Math.min(piece.getValue(), file.bytes())) {
                needed.add(piece.getKey());
                covered = piece.getValue();
            }
        }
        if (covered < file.bytes()) {
            throw new IOException(file.file() + " is missing or cut off");
        }
        return needed.build().toList();
    }

    private Path pieceOf(String file, long start) {
        return folder.resolve(start == 0 ? file : file + "." + start);
    }
}
