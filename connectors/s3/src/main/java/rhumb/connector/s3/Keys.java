package rhumb.connector.s3;

import static rhumb.connector.s3.Requests.NOT_FOUND;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rhumb.spi.error.JobException;
import rhumb.spi.storage.Fence;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;

/** Finds and deletes keys. One that ends in a slash is another tool's mark of a folder, and no file. */
final class Keys {
    private Keys() {}

    static Optional<HeadObjectResponse> head(S3Path file) {
        return file.key().isEmpty()
                ? Optional.empty()
                : Requests.sendUnless(
                        Set.of(NOT_FOUND),
                        "read",
                        file,
                        s3 -> s3.headObject(head -> head.bucket(file.bucket()).key(file.key())));
    }

    static Optional<Entry> find(S3Path path) {
        return file(path).or(() -> Optional.of(Entry.FOLDER).filter(folder -> isFolder(path)));
    }

    static Optional<Entry> file(S3Path path) {
        return head(path)
                // SeaweedFS answers for a folder too.
                .filter(head -> head.contentLength() > 0
                        || !String.valueOf(head.contentType()).contains("directory"))
                .map(head -> Entry.file(head.eTag(), head.contentLength(), head.lastModified()));
    }

    /** The files and folders directly in a folder. */
    static List<S3Path> in(S3Path folder) {
        return list(folder, "/");
    }

    /** The files at any depth. */
    static List<S3Path> under(S3Path folder) {
        return list(folder, null);
    }

    static void delete(S3Path file) {
        delete(file, file.key());
    }

    static void deleteMarkOf(S3Path folder) {
        delete(folder, folder.prefix());
    }

    private static void delete(S3Path path, String key) {
        Fence.around(path).ifPresent(Fence::check);
        Requests.sendUnless(
                Set.of(NOT_FOUND),
                "delete",
                path,
                s3 -> s3.deleteObject(delete -> delete.bucket(path.bucket()).key(key)));
    }

    private static boolean isFolder(S3Path path) {
        ListObjectsV2Response first = Requests.send(
                "list",
                path,
                s3 -> s3.listObjectsV2(list -> list.bucket(path.bucket())
                        .prefix(path.prefix())
                        .encodingType(EncodingType.URL)
                        .maxKeys(1)));
        return path.key().isEmpty() || !first.contents().isEmpty();
    }

    private static List<S3Path> list(S3Path folder, @Nullable String delimiter) {
        return Requests.send("list", folder, s3 -> {
            List<S3Path> entries = new ArrayList<>();
            for (ListObjectsV2Response page : s3.listObjectsV2Paginator(list -> list.bucket(folder.bucket())
                    .prefix(folder.prefix())
                    .encodingType(EncodingType.URL)
                    .delimiter(delimiter))) {
                for (S3Object file : page.contents()) {
                    if (!file.key().endsWith("/")) {
                        entries.add(pathOf(folder, file.key())
                                .listedAs(Entry.file(file.eTag(), file.size(), file.lastModified())));
                    }
                }
                page.commonPrefixes()
                        .forEach(inner ->
                                entries.add(pathOf(folder, inner.prefix()).listedAs(Entry.FOLDER)));
            }
            return entries;
        });
    }

    private static S3Path pathOf(S3Path folder, String key) {
        S3Path path = folder.getRoot().resolve(key);
        if (!key.equals(path.key()) && !key.equals(path.prefix())) {
            throw new JobException(
                    "cannot list " + folder + ": the key " + key
                            + " is no path, since it has an empty name, . or .. in it.\n  Rename it, or choose a folder without it.");
        }
        return path;
    }
}
