package rhumb.cli.console;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import rhumb.cli.map.Excerpt;
import rhumb.engine.deadletter.DeadLetter;
import rhumb.engine.deadletter.DeadLetterQueue;

/** A job's newest dead letters, as the page shows them. */
final class Letters {
    private static final int MOST = 200;
    private static final int LONGEST_TEXT = 2000;
    private static final Comparator<DeadLetter> BY_TIME = Comparator.comparing(DeadLetter::time);

    private Letters() {}

    static ArrayNode of(DeadLetterQueue queue) {
        Queue<DeadLetter> newest = new PriorityQueue<>(BY_TIME);
        queue.forEach(letter -> {
            newest.add(letter);
            if (newest.size() > MOST) {
                newest.remove();
            }
        });
        ArrayNode json = JsonNodeFactory.instance.arrayNode();
        newest.stream()
                .sorted(BY_TIME.reversed())
                .forEach(letter -> json.addObject()
                        .put("step", letter.step())
                        .put("table", letter.table())
                        .put("key", letter.hasKey() ? letter.key() : null)
                        .put("time", letter.time().toString())
                        .put("stale", letter.stale())
                        .put("reason", Excerpt.of(letter.reason(), LONGEST_TEXT))
                        .put("row", letter.row() == null ? null : Excerpt.of(letter.row(), LONGEST_TEXT)));
        return json;
    }
}
