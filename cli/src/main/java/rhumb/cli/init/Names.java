package rhumb.cli.init;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes names for fields and indexes. */
final class Names {
    private Names() {}

    static String plain(String name, String fallback) {
        String words = name.replaceAll("[^\\p{L}\\p{N}]+", "_").replaceAll("^_|_$", "");
        return words.isEmpty() ? fallback : words;
    }

    static String unused(String name, List<String> taken) {
        return Stream.concat(Stream.of(name), IntStream.iterate(2, n -> n + 1).mapToObj(n -> name + "_" + n))
                .filter(candidate -> taken.stream().noneMatch(candidate::equalsIgnoreCase))
                .findFirst()
                .orElseThrow();
    }

    /** An unused name, which is then taken. */
    static String take(String name, List<String> taken) {
        String free = unused(name, taken);
        taken.add(free);
        return free;
    }
}
