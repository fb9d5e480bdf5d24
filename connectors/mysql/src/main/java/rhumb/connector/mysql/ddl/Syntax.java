package rhumb.connector.mysql.ddl;

import static io.debezium.ddl.parser.mysql.generated.MySqlParser.NCHAR_TEXT;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_constraintName;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_identifier;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_textStringLiteral;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.misc.Interval;
import org.antlr.v4.runtime.tree.TerminalNode;
import rhumb.core.event.Values;
import rhumb.core.table.TableId;

/** A node of a parsed statement. Rules and tokens are named by the grammar's constants. */
record Syntax(ParserRuleContext node, DdlStatement statement) {
    int rule() {
        return node.getRuleIndex();
    }

    int firstToken() {
        return node.getStart().getType();
    }

    String firstWord() {
        return node.getStart().getText().toUpperCase(Locale.ROOT);
    }

    /** Whether the token is one of this rule's own. */
    boolean has(int token) {
        return node.getToken(token, 0) != null;
    }

    /** Whether a child of that rule has the token as one of its own. */
    boolean has(int rule, int token) {
        return child(rule).filter(child -> child.has(token)).isPresent();
    }

    List<Syntax> children() {
        return node.getRuleContexts(ParserRuleContext.class).stream()
                .map(child -> new Syntax(child, statement))
                .toList();
    }

    Optional<Syntax> child(int rule) {
        return children().stream().filter(child -> child.rule() == rule).findFirst();
    }

    /** The outermost nodes of a rule, at any depth below this one. */
    List<Syntax> all(int rule) {
        return children().stream()
                .flatMap(child -> child.rule() == rule ? Stream.of(child) : child.all(rule).stream())
                .toList();
    }

    Optional<Syntax> find(int rule) {
        return all(rule).stream().findFirst();
    }

    Optional<Syntax> last(int rule) {
        return all(rule).stream().reduce((earlier, later) -> later);
    }

    Syntax get(int rule) {
        return find(rule).orElseThrow(this::unknown);
    }

    NotUnderstoodException unknown() {
        return new NotUnderstoodException("the meaning of " + Values.describe(source()) + " is not known");
    }

    /** The text as it was written. */
    String source() {
        return node.getStart()
                .getInputStream()
                .getText(Interval.of(
                        node.getStart().getStartIndex(), node.getStop().getStopIndex()));
    }

    /** The whole numbers among the tokens below this node. */
    List<Long> numbers() {
        return Arrays.stream(node.getText().split("[(),]"))
                .filter(part -> !part.isEmpty())
                .map(part -> part.startsWith("0x") ? Long.decode(part) : new BigDecimal(part).longValue())
                .toList();
    }

    /** An identifier or a name in quotes, without them. */
    String name() {
        String text = node.getText();
        String quote = text.substring(0, 1);
        return "`\"'".contains(quote) ? text.substring(1, text.length() - 1).replace(quote + quote, quote) : text;
    }

    /** The name that a CONSTRAINT clause gives to this key. */
    Optional<String> constraintName() {
        return child(RULE_constraintName)
                .flatMap(named -> named.child(RULE_identifier))
                .map(Syntax::name);
    }

    /** The last part of a name that may be qualified. */
    String lastName() {
        return last(RULE_identifier).orElse(this).name();
    }

    TableId tableId() {
        return tableId(statement.database());
    }

    TableId tableId(String defaultDatabase) {
        List<Syntax> parts = all(RULE_identifier);
        return TableId.of(parts.size() > 1 ? parts.get(0).name() : defaultDatabase, lastName());
    }

    /** The value of a string literal, or of several in a row. */
    String string() {
        if (rule() != RULE_textStringLiteral) {
            TerminalNode national = node.getToken(NCHAR_TEXT, 0);
            return (national == null ? "" : unescape(national.getText().substring(1)))
                    + all(RULE_textStringLiteral).stream().map(Syntax::string).collect(Collectors.joining());
        }
        return unescape(node.getText());
    }

    private String unescape(String quoted) {
        String quote = quoted.substring(0, 1);
        String escape = statement.hasMode(DdlStatement.NO_BACKSLASH_ESCAPES) ? "" : "|\\\\[^%_]";
        return Pattern.compile("(?s)" + quote + quote + escape)
                .matcher(quoted.substring(1, quoted.length() - 1))
                .replaceAll(found -> {
                    String meant = found.group().substring(1);
                    int known = "0bnrtZ".indexOf(meant);
                    return Matcher.quoteReplacement(known < 0 ? meant : "\0\b\n\r\t\032".substring(known, known + 1));
                });
    }
}
