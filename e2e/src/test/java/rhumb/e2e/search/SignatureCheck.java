package rhumb.e2e.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import rhumb.testing.SearchProxy;

/** Checks Signature Version 4 from the bytes that arrived, with none of the SDK's code, and refuses in Amazon's form. */
record SignatureCheck(SearchProxy front, String keyId, String secret, String token, String region)
        implements SearchProxy.Rule {
    private static final Pattern HEADER =
            Pattern.compile("AWS4-HMAC-SHA256 Credential=([^/]+)/[^,]+, ?SignedHeaders=([^,]+), ?Signature=(\\w+)");

    @Override
    public SearchProxy.Response answer(SearchProxy.Request request) throws IOException, InterruptedException {
        Matcher given = HEADER.matcher(request.authorization());
        if (!given.matches()) {
            return refusal("Message", "User: anonymous is not authorized to perform: es:ESHttpGet");
        }
        List<String> signed = List.of(given.group(2).split(";"));
        if (!given.group(1).equals(keyId) || !token.equals(request.headers().getFirst("X-Amz-Security-Token"))) {
            return refusal("message", "The security token included in the request is invalid.");
        }
        try {
            String canonical = canonical(request, signed);
            return signed.containsAll(List.of("host", "x-amz-date"))
                            && given.group(3).equals(signature(request.headers().getFirst("X-Amz-Date"), canonical))
                    ? front.forward(request)
                    : refusal(
                            "message",
                            "The request signature we calculated does not match the signature you provided.\n\n"
                                    + canonical);
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    static SearchProxy.Response refusal(String field, String words) {
        return new SearchProxy.Response(
                403, JsonNodeFactory.instance.objectNode().put(field, words).toString());
    }

    private static String canonical(SearchProxy.Request request, List<String> signed) throws GeneralSecurityException {
        URI uri = URI.create(request.path());
        String query = Stream.of(Objects.toString(uri.getRawQuery(), "").split("&"))
                .filter(pair -> !pair.isEmpty())
                .map(pair -> (pair.contains("=") ? pair : pair + "=").split("=", 2))
                .map(pair ->
                        encoded(URLDecoder.decode(pair[0], UTF_8)) + "\0" + encoded(URLDecoder.decode(pair[1], UTF_8)))
                .sorted()
                .collect(joining("&"))
                .replace('\0', '=');
        return String.join(
                "\n",
                request.method(),
                // Every service but S3 encodes the path as it arrived once more.
                encoded(uri.getRawPath()).replace("%2F", "/"),
                query,
                signed.stream()
                        .map(name -> name + ":" + request.headers().getFirst(name) + "\n")
                        .collect(joining()),
                String.join(";", signed),
                sha256(request.body()));
    }

    private String signature(String time, String canonical) throws GeneralSecurityException {
        List<String> scope = List.of(time.substring(0, 8), region, "es", "aws4_request");
        byte[] key = ("AWS4" + secret).getBytes(UTF_8);
        for (String part : scope) {
            key = hmac(key, part);
        }
        return HexFormat.of()
                .formatHex(hmac(
                        key, String.join("\n", "AWS4-HMAC-SHA256", time, String.join("/", scope), sha256(canonical))));
    }

    private static String encoded(String text) {
        return URLEncoder.encode(text, UTF_8)
                .replace("+", "%20")
                .replace("*", "%2A")
                .replace("%7E", "~");
    }

    private static String sha256(String text) throws GeneralSecurityException {
        return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    }

    private static byte[] hmac(byte[] key, String text) throws GeneralSecurityException {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key, mac.getAlgorithm()));
        return mac.doFinal(text.getBytes(UTF_8));
    }
}
