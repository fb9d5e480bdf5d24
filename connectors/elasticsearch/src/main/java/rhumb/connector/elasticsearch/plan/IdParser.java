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
        String[] texts = new String[parts];
        String rest = id;
        for (int part = 0; part < parts; part++) {
            if (part == parts - 1) {
                texts[free] = rest;
                break;
            }
            boolean fromStart = part < free;
            int at = fromStart ? rest.indexOf(delimiter) : rest.lastIndexOf(delimiter);
            if (at < 0) {
                return List.of();
            }
            String before = rest.substring(0, at);
            String after = rest.substring(at + delimiter.length());
            texts[fromStart ? part : parts - 1 - (part - free)] = fromStart ? before : after;
            rest = fromStart ? after : before;
        }
        return List.of(texts);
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
