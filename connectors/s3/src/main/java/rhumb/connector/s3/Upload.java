package rhumb.connector.s3;

import static rhumb.connector.s3.Requests.NOT_FOUND;
import static rhumb.connector.s3.Requests.PRECONDITION_FAILED;

import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;

/** One attempt to give a file its content. */
final class Upload {
    /** The name of a mark on the file, by which a request that was sent twice knows its own work. */
    private static final String WRITE = "rhumb-write";

    /** 409 is for a race with another conditional request, and 404 for a file that was deleted. */
    private static final Set<Integer> NOT_AS_EXPECTED = Set.of(PRECONDITION_FAILED, 409, NOT_FOUND);

    /** The values of the two headers. */
    record Condition(@Nullable String ifMatch, @Nullable String ifNoneMatch) {
        static final Condition NONE = new Condition(null, null);

        /** Null stands for no file. */
        static Condition version(@Nullable String version) {
            return new Condition(version, version == null ? "*" : null);
        }
    }

    private final S3Path file;
    private final Content content;
    private final String mark = UUID.randomUUID().toString();

    Upload(S3Path file, Content content) {
        this.file = file;
        this.content = content;
    }

    /** The new version; nothing where the condition does not hold. */
    Optional<String> sendIf(Condition condition) throws IOException {
        Set<Integer> refusals = condition.equals(Condition.NONE) ? Set.of() : NOT_AS_EXPECTED;
        Optional<String> version =
                content.size() > Multipart.PART ? sendParts(condition, refusals) : sendWhole(condition, refusals);
        return version.or(() -> Keys.head(file)
                .filter(head -> head.metadata().containsValue(mark))
                .map(HeadObjectResponse::eTag));
    }

    private Optional<String> sendWhole(Condition condition, Set<Integer> refusals) throws IOException {
        RequestBody body = content.part(0, content.size());
        return Requests.sendUnless(
                refusals,
                "write",
                file,
                s3 -> s3.putObject(
                                put -> put.bucket(file.bucket())
                                        .key(file.key())
                                        .metadata(Map.of(WRITE, mark))
                                        .ifMatch(condition.ifMatch())
                                        .ifNoneMatch(condition.ifNoneMatch()),
                                body)
                        .eTag());
    }

    private Optional<String> sendParts(Condition condition, Set<Integer> refusals) throws IOException {
        try (Multipart parts = new Multipart(file, Map.of(WRITE, mark))) {
            for (long start = 0; start < content.size(); start += Multipart.PART) {
                parts.add(content.part(start, Math.min(Multipart.PART, content.size() - start)));
            }
            return parts.complete(condition.ifMatch(), condition.ifNoneMatch(), refusals);
        }
    }
}
