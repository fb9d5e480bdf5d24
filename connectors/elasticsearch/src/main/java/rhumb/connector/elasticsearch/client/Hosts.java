package rhumb.connector.elasticsearch.client;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import rhumb.spi.option.Options;

/** The nodes of a cluster, which take requests in turn. One that has failed lately comes last. */
final class Hosts {
    private static final long AVOID_FAILED_NANOS = TimeUnit.SECONDS.toNanos(30);

    private final List<String> urls;
    private final AtomicInteger turn = new AtomicInteger();
    private final Map<String, Long> failedAt = new ConcurrentHashMap<>();

    Hosts(Options options) {
        urls = options.get(ClientOptions.HOSTS).stream()
                .map(host -> baseUrl(host.strip(), options))
                .toList();
        if (urls.isEmpty()) {
            throw options.refusal(ClientOptions.HOSTS, "option \"hosts\" names no host.");
        }
    }

    boolean useTls() {
        return urls.stream().anyMatch(url -> url.startsWith("https:"));
    }

    /** All of them, in the order in which the next request should try them. */
    List<String> next() {
        List<String> candidates = new ArrayList<>(urls);
        Collections.rotate(candidates, turn.getAndIncrement() % urls.size());
        failedAt.values().removeIf(time -> System.nanoTime() - time > AVOID_FAILED_NANOS);
        candidates.sort(Comparator.comparing(Set.copyOf(failedAt.keySet())::contains));
        return candidates;
    }

    void failed(String url) {
        failedAt.put(url, System.nanoTime());
    }

    private static String baseUrl(String host, Options options) {
        if (host.contains("@")) {
            throw options.refusal(
                    ClientOptions.HOSTS, "a host holds a user or a password.\n  Move them to username and password.");
        }
        try {
            URI url = new URI(host.contains("://") ? host : "http://" + host);
            String scheme = String.valueOf(url.getScheme()).toLowerCase(Locale.ROOT);
            // Not getHost(), which is null for a name with an underscore, as containers often have.
            if (scheme.matches("https?")
                    && url.getRawAuthority() != null
                    && url.toURL().getPort() <= 0xFFFF
                    && url.getRawQuery() == null
                    && url.getRawFragment() == null) {
                return scheme + "://" + url.getRawAuthority() + url.getRawPath().replaceAll("/+$", "");
            }
        } catch (URISyntaxException | IOException expected) {
            // Its message would show a query, which may hold a secret.
        }
        throw options.refusal(
                ClientOptions.HOSTS,
                "\"" + host.replaceAll("\\?.*", "?...")
                        + "\" is not a host.\n  Write it as http://name:9200 or https://name:9200.");
    }
}
