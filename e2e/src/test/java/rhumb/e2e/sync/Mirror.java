package rhumb.e2e.sync;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** A target, and a comparison of it with the database that knows nothing of Rhumb. */
interface Mirror {
    /** The first few; none once the two are equal. */
    List<String> differences() throws SQLException;

    static List<String> differences(String name, Map<String, ?> source, Map<String, ?> target) {
        return Stream.concat(source.keySet().stream(), target.keySet().stream())
                .distinct()
                .filter(id -> !Objects.equals(source.get(id), target.get(id)))
                .limit(5)
                .map(id -> name + " " + id + ": the database has " + shown(source.get(id)) + ", the target "
                        + shown(target.get(id)))
                .toList();
    }

    private static String shown(Object fields) {
        return String.valueOf(fields).replaceAll("(\\S{40})\\S{100,}", "$1...,");
    }
}
