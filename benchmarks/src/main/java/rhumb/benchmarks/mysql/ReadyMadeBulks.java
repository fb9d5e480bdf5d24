package rhumb.benchmarks.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import rhumb.testing.SearchClient;

/** An index's documents as bulk bodies in memory: the most that the server takes when the sender has nothing to do. */
final class ReadyMadeBulks {
    private static final int BYTES_PER_BULK = 2 << 20;
    private static final int IN_FLIGHT = 4;

    private final String url;
    private final List<byte[]> bodies = new ArrayList<>();

    /** The documents' ids count from 1. */
    ReadyMadeBulks(SearchClient search, String index, int documents) {
        url = search.url() + "/" + index + "/_bulk?filter_path=errors";
        int each = 1;
        for (int first = 1; first <= documents; ) {
            List<String> ids = IntStream.range(first, Math.min(first + each, documents + 1))
                    .mapToObj(Integer::toString)
                    .toList();
            StringBuilder body = new StringBuilder();
            for (JsonNode document :
                    search.post("/" + index + "/_mget", Map.of("ids", ids)).required("docs")) {
                body.append("{\"index\":{\"_id\":")
                        .append(document.required("_id"))
                        .append("}}\n")
                        .append(document.required("_source"))
                        .append('\n');
            }
            bodies.add(body.toString().getBytes(UTF_8));
            first += ids.size();
            each = (int) Math.max(1, (long) BYTES_PER_BULK * ids.size() / body.length());
        }
    }

    /** Returns at once. No answer is looked at, since the index is what is checked. */
    ExecutorService startSending() {
        ExecutorService senders = Executors.newFixedThreadPool(IN_FLIGHT);
        for (byte[] body : bodies) {
            var unused = senders.submit(() -> post(url, body));
        }
        return senders;
    }

    static int post(String url, byte[] body) throws IOException {
        HttpURLConnection request = (HttpURLConnection) URI.create(url).toURL().openConnection();
        request.setRequestProperty("Content-Type", "application/x-ndjson");
        request.setDoOutput(true);
        request.setFixedLengthStreamingMode(body.length);
        try (OutputStream out = request.getOutputStream()) {
            out.write(body);
        }
        try (InputStream reply = request.getInputStream()) {
            return reply.readAllBytes().length;
        }
    }
}
