package rhumb.connector.elasticsearch.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The reverse of {@link DocumentIds}: the ways to part an id, without its prefix, into a key's texts. */
final class IdParser {
    private IdParser() {}

    /** One of them is the key that the id was made of, if there is such a key. */
    static List<List<String>> of(String id, int parts, String delimiter) {
        if (parts == 1) {
            return List.of(List.of(id));
        }
        return Stream.concat(
                        IntStream.range(0, parts).mapToObj(free -> plain(id, parts, delimiter, free)),
                        Stream.of(escaped(id, delimiter)))
                .filter(reading -> reading.size() == parts)
                .distinct()
                .toList();
    }

    /** Read from both ends, where only the part at {@code free} may hold the delimiter. */
    private static List<String> plain(String id, int parts, String delimiter, int free) {
        List<String> texts = new ArrayList<>(List.of(id));
        while (texts.size() < parts) {
            int place = Math.min(free, texts.size() - 1);
            String rest = texts.get(place);
            int at = place < free ? rest.indexOf(delimiter) : rest.lastIndexOf(delimiter);
            if (at < 0) {
                return List.of();
            }
            texts.set(place, rest.substring(0, at));
            texts.add(place + 1, rest.substring(at + delimiter.length()));
        }
        return texts;
    }

    private static List<String> escaped(String id, String delimiter) {
        List<String> texts = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        for (int at = 0; at < id.length(); ) {
            if (id.startsWith(delimiter, at)) {
                texts.add(text.toString());
                text.setLength(0);
                at += delimiter.length();
            } else {
                at += id.charAt(at) == DocumentIds.ESCAPE && at + 1 < id.length() ? 1 : 0;
                text.append(id.charAt(at++));
            }
        }
        texts.add(text.toString());
        return texts;
    }
}
