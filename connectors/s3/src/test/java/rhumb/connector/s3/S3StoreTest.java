package rhumb.connector.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.core.fs.FSDataInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rhumb.spi.error.JobException;
import rhumb.spi.storage.Fence;
import rhumb.spi.storage.Storage;
import rhumb.testing.S3Server;
import rhumb.testing.TestServers;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

@Tag("server")
class S3StoreTest {
    private final S3Server server = TestServers.s3();
    private final Path folder = Storage.path(server.newFolder());

    @Test
    void namesStayAsTheyAreTyped() throws IOException {
        List<String> names = List.of("a b+c%20d", "zone=Zürich/x?y#z", "empty");
        for (String name : names) {
            Files.writeString(folder.resolve(name), name.equals("empty") ? "" : name);
        }

        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.filter(Files::isRegularFile)
                            .map(file -> folder.relativize(file).toString()))
                    .containsExactlyInAnyOrderElementsOf(names);
        }
        assertThat(Files.isDirectory(folder.resolve("zone=Zürich"))).isTrue();
        assertThat(Files.isRegularFile(folder.resolve("empty"))).isTrue();
        assertThat(Files.exists(folder.resolve("zone"))).isFalse();
        for (String name : names.subList(0, 2)) {
            assertThat(stored(folder.resolve(name))).isEqualTo(name.getBytes(UTF_8));
            try (FSDataInputStream in = openInFlink(folder.resolve(name))) {
                assertThat(in).hasBinaryContent(name.getBytes(UTF_8));
            }
        }
        assertThatThrownBy(() -> Files.readString(folder.resolve("none"))).isInstanceOf(NoSuchFileException.class);
    }

    @Test
    void aFileOfSeveralPartsIsWrittenMovedAndReadAtAnyPlace() throws IOException {
        Random random = new Random(1);
        byte[] bytes = new byte[(int) Multipart.PART + 12_345];
        random.nextBytes(bytes);
        Files.write(folder.resolve("draft"), bytes, StandardOpenOption.CREATE_NEW);
        Path file = Files.move(folder.resolve("draft"), folder.resolve("large"));

        assertThat(Arrays.mismatch(stored(file), bytes)).isEqualTo(-1);
        assertThat(Files.exists(folder.resolve("draft"))).isFalse();
        try (FSDataInputStream in = openInFlink(file)) {
            for (int read = 0; read < 20; read++) {
                int start = read == 0 ? bytes.length - 5 : random.nextInt(bytes.length);
                int end = Math.min(bytes.length, start + random.nextInt(400_000));
                in.seek(start);
                assertThat(in.readNBytes(end - start)).isEqualTo(Arrays.copyOfRange(bytes, start, end));
                assertThat(in.getPos()).isEqualTo(end);
            }
        }
    }

    @Test
    void aFileThatMustBeNewLeavesAnOlderOne() throws IOException {
        Path file = Files.writeString(folder.resolve("taken"), "first");

        assertThatThrownBy(() -> Files.writeString(file, "second", StandardOpenOption.CREATE_NEW))
                .isInstanceOf(FileAlreadyExistsException.class);
        assertThat(stored(file)).asString(UTF_8).isEqualTo("first");
    }

    @Test
    void editsAtTheSameTimeAreAllKept() {
        Path file = folder.resolve("shared");
        IntStream.range(0, 12).parallel().forEach(edit -> {
            try {
                Storage.edit(file, copy -> Files.writeString(copy, "x", StandardOpenOption.APPEND));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });

        assertThat(stored(file)).hasSize(12);
    }

    @Test
    void aWriterPausedJustPastItsFenceReplacesNothingOfItsSuccessor() throws IOException {
        Path note = Files.writeString(folder.resolve("note"), "old");
        Fence unused = new Fence() {
            private boolean takenOver;

            {
                raise(folder);
            }

            @Override
            public void check() {
                if (takenOver) {
                    throw new JobException("taken over");
                }
                takenOver = true;
                try (S3Client successor = server.client()) {
                    successor.putObject(
                            put -> put.bucket(S3Server.BUCKET)
                                    .key(S3Path.of(note).key()),
                            RequestBody.fromString("the successor's"));
                }
            }

            @Override
            public Path scratch() {
                throw new UnsupportedOperationException();
            }
        };

        OutputStream late = Files.newOutputStream(note);
        late.write(1);
        assertThatThrownBy(late::close).hasMessage("taken over");
        assertThatThrownBy(() -> Files.delete(note)).hasMessage("taken over");
        assertThat(stored(note)).asString(UTF_8).isEqualTo("the successor's");
    }

    @Test
    void aFaultIsNeverTakenForAMissingFile() {
        assertThatThrownBy(() -> Files.exists(Storage.path("s3://no-such-bucket/job")))
                .isInstanceOf(JobException.class)
                .hasMessageContainingAll("s3://no-such-bucket/job", "Create the bucket");
        assertThatThrownBy(() -> Storage.path("s3://key:secret@bucket/job"))
                .hasMessageContaining("s3://BUCKET/PATH")
                .hasMessageNotContaining("secret@");
    }

    private static FSDataInputStream openInFlink(Path file) throws IOException {
        var path = new org.apache.flink.core.fs.Path(file.toString());
        return path.getFileSystem().open(path);
    }

    private byte[] stored(Path file) {
        try (S3Client client = server.client()) {
            return client.getObjectAsBytes(get ->
                            get.bucket(S3Server.BUCKET).key(S3Path.of(file).key()))
                    .asByteArray();
        }
    }
}
