package rhumb.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Decides whom the console answers. The token is never a cookie, which a browser would send to every port of this machine. */
final class Gate {
    /** With any port, as the end of a tunnel has its own. Another name may be one that its owner has pointed here. */
    private static final Pattern LOOPBACK = Pattern.compile("(?i)(127\\.0\\.0\\.1|localhost|\\[::1])(:\\d{1,5})?");

    private static final int TOKEN_BYTES = 20;

    private final String token;

    Gate() {
        byte[] bytes = new byte[TOKEN_BYTES];
        new SecureRandom().nextBytes(bytes);
        token = HexFormat.of().formatHex(bytes);
    }

    String token() {
        return token;
    }

    /** Whether the request is for this machine by name, and comes from no other site's page. */
    boolean isLocal(Headers request) {
        String host = String.valueOf(request.getFirst("Host"));
        String origin = request.getFirst("Origin");
        return LOOPBACK.matcher(host).matches() && (origin == null || origin.equalsIgnoreCase("http://" + host));
    }

    boolean hasToken(Headers request) {
        return MessageDigest.isEqual(
                ("Bearer " + token).getBytes(UTF_8),
                String.valueOf(request.getFirst("Authorization")).getBytes(UTF_8));
    }
}
