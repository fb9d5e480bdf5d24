package rhumb.connector.jdbc.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.util.IOUtils;
import rhumb.core.event.Row;
import rhumb.core.event.RowKind;
import rhumb.core.table.TableId;
import rhumb.spi.StepFolder;
import rhumb.spi.resync.StaleKeys;
import rhumb.spi.storage.Storage;

/**
 * The keys that were written during a resync, in the job's state: a folder for each resync, with a file for each writer,
 * or in an object store for each batch. A file is a run of keys, each a length of four bytes and that much UTF-8.
 *
 * <p>A key's values have a zero between each two.
 */
final class SentKeys implements AutoCloseable {
    private final StepFolder folder;
    private final Map<Path, FileOutputStream> open = new HashMap<>();

    SentKeys(StepFolder folder) {
        this.folder = folder;
    }

    /** From now on every subtask notes the table's keys. The same resync may begin again, and another takes its place. */
    void begin(TableId input, long resync) {
        if (!isUnderWay(input, resync)) {
            end(input);
            try {
                Files.createDirectories(folderOf(input, Long.toString(resync)));
            } catch (IOException e) {
                throw folder.failure(e);
            }
            folder.write(noteOf(input), Long.toString(resync));
        }
    }

    boolean isUnderWay(TableId input, long resync) {
        return folderOf(input).equals(Optional.of(folderOf(input, Long.toString(resync))));
    }

    void end(TableId input) {
        folderOf(input).ifPresent(keys -> {
            folder.write(noteOf(input), "");
            IOUtils.closeQuietly(open.remove(keys));
            try (DirectoryStream<Path> files = Files.newDirectoryStream(keys)) {
                for (Path file : files) {
                    Files.deleteIfExists(file);
                }
                Files.deleteIfExists(keys);
            } catch (IOException ignored) {
                // Another subtask is removing them too, or adding one that nothing will read.
            }
        });
    }

    /** Before the batch is sent, so that no row is in the table with its key not noted. */
    void note(Batch batch) {
        Optional<Path> keys = folderOf(batch.route().planned().input().id());
        if (keys.isEmpty()) {
            return;
        }
        RowLayout layout = batch.route().layout();
        KeyText texts = new KeyText(layout);
        DataOutputSerializer out = new DataOutputSerializer(4096);
        try {
            for (Row row : batch.rows()) {
                if (row.kind() != RowKind.DELETE) {
                    byte[] key = texts.of(i -> layout.held(row, i));
                    out.writeInt(key.length);
                    out.write(key);
                }
            }
            if (!Storage.isLocal(keys.get())) {
                Files.write(
                        keys.get().resolve(UUID.randomUUID().toString()),
                        out.getCopyOfBuffer(),
                        StandardOpenOption.CREATE_NEW);
                return;
            }
            FileOutputStream file = open.get(keys.get());
            if (file == null) {
                file = new FileOutputStream(
                        keys.get().resolve(UUID.randomUUID().toString()).toFile());
                open.put(keys.get(), file);
            }
            file.write(out.getSharedBuffer(), 0, out.length());
        } catch (IOException e) {
            // Another subtask may just have ended the resync.
            if (keys.equals(folderOf(batch.route().planned().input().id()))) {
                throw folder.failure(e);
            }
        }
    }

    /** Before a checkpoint. */
    void force() {
        try {
            for (Map.Entry<Path, FileOutputStream> file : List.copyOf(open.entrySet())) {
                if (Files.isDirectory(file.getKey())) {
                    file.getValue().getFD().sync();
                } else {
                    IOUtils.closeQuietly(open.remove(file.getKey()));
                }
            }
        } catch (IOException e) {
            throw folder.failure(e);
        }
    }

    /** Tells of each key that any subtask has noted. */
    void settle(TableId input, StaleKeys keys) throws IOException {
        try (DirectoryStream<Path> files =
                Files.newDirectoryStream(folderOf(input).orElseThrow())) {
            for (Path file : files) {
                try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
                    while (true) {
                        int length = in.readInt();
                        byte[] key = in.readNBytes(Math.max(0, length));
                        if (key.length != length) {
                            break;
                        }
                        keys.settled(key, 1);
                    }
                } catch (EOFException end) {
                    // Also where a crash tore the last key, whose row came again.
                }
            }
        }
    }

    private Optional<Path> folderOf(TableId input) {
        return folder.read(noteOf(input)).filter(resync -> !resync.isEmpty()).map(resync -> folderOf(input, resync));
    }

    private Path folderOf(TableId input, String resync) {
        return folder.path().resolve("sent-" + UUID.nameUUIDFromBytes((input + " " + resync).getBytes(UTF_8)) + ".v1");
    }

    private static String noteOf(TableId input) {
        return "resync of " + input;
    }

    @Override
    public void close() {
        IOUtils.closeAllQuietly(open.values());
    }
}
