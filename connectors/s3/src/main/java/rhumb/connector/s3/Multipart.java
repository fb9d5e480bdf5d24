package rhumb.connector.s3;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompletedPart;

/** A file that is put together from parts, as one of over 5 GB must be. Closing it before it is complete discards them. */
final class Multipart implements AutoCloseable {
    /** A file may have 10,000 of them. */
    static final long PART = 64 << 20;

    private final S3Path file;
    private final String id;
    private final List<CompletedPart> parts = new ArrayList<>();
    private boolean complete;

    Multipart(S3Path file, Map<String, String> metadata) {
        this.file = file;
        id = Requests.send(
                "write",
                file,
                s3 -> s3.createMultipartUpload(create ->
                                create.bucket(file.bucket()).key(file.key()).metadata(metadata))
                        .uploadId());
    }

    /** Within the store. */
    static void copy(S3Path from, long size, S3Path to) {
        if (size <= PART) {
            Requests.send(
                    "write",
                    to,
                    s3 -> s3.copyObject(copy -> copy.sourceBucket(from.bucket())
                            .sourceKey(from.key())
                            .destinationBucket(to.bucket())
                            .destinationKey(to.key())));
            return;
        }
        try (Multipart copy = new Multipart(to, Map.of())) {
            for (long start = 0; start < size; start += PART) {
                copy.add(from, "bytes=" + start + "-" + (Math.min(size, start + PART) - 1));
            }
            copy.complete(null, null, Set.of());
        }
    }

    void add(RequestBody body) {
        added(Requests.send(
                "write",
                file,
                s3 -> s3.uploadPart(
                                part -> part.bucket(file.bucket())
                                        .key(file.key())
                                        .uploadId(id)
                                        .partNumber(parts.size() + 1),
                                body)
                        .eTag()));
    }

    private void add(S3Path from, String range) {
        added(Requests.send(
                "write",
                file,
                s3 -> s3.uploadPartCopy(part -> part.sourceBucket(from.bucket())
                                .sourceKey(from.key())
                                .copySourceRange(range)
                                .destinationBucket(file.bucket())
                                .destinationKey(file.key())
                                .uploadId(id)
                                .partNumber(parts.size() + 1))
                        .copyPartResult()
                        .eTag()));
    }

    private void added(String version) {
        parts.add(CompletedPart.builder()
                .partNumber(parts.size() + 1)
                .eTag(version)
                .build());
    }

    /** The file's version; nothing where the store answers with one of the refusals. */
    Optional<String> complete(@Nullable String ifMatch, @Nullable String ifNoneMatch, Set<Integer> refusals) {
        Optional<String> version = Requests.sendUnless(
                refusals,
                "write",
                file,
                s3 -> s3.completeMultipartUpload(end -> end.bucket(file.bucket())
                                .key(file.key())
                                .uploadId(id)
                                .ifMatch(ifMatch)
                                .ifNoneMatch(ifNoneMatch)
                                .multipartUpload(all -> all.parts(parts)))
                        .eTag());
        complete = version.isPresent();
        return version;
    }

    @Override
    public void close() {
        try {
            if (!complete) {
                Requests.send(
                        "write",
                        file,
                        s3 -> s3.abortMultipartUpload(abort ->
                                abort.bucket(file.bucket()).key(file.key()).uploadId(id)));
            }
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(Multipart.class).warn("cannot discard the parts of {}", file, e);
        }
    }
}
