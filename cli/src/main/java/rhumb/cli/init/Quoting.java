package rhumb.cli.init;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rhumb.core.table.TableId;

/** Names as a job file holds them, whatever characters they have. */
final class Quoting {
    private static final Pattern BARE = Pattern.compile("\\w+");
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    private Quoting() {}

    /** A key in HOCON, where no variable is filled. */
    static String key(String text) {
        return JsonNodeFactory.instance.textNode(text).toString();
    }

    static String value(String text) {
        return key(text.replace("${", "$${"));
    }

    static String values(List<String> texts) {
        return texts.stream().map(Quoting::value).collect(Collectors.joining(", ", "[", "]"));
    }

    /** A name in SQL. Each is quoted, since any may be a keyword. */
    static String sql(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    /** As {@code table-names} takes it. */
    static String table(TableId id) {
        return Stream.of(id.database(), id.table())
                .map(name -> BARE.matcher(name).matches() ? name : sql(name))
                .collect(Collectors.joining("."));
    }

    /** Text that stays on its line, of a comment or a terminal. */
    static String oneLine(String text) {
        return CONTROL.matcher(text).replaceAll("?");
    }
}
