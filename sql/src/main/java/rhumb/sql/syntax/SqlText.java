package rhumb.sql.syntax;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.parser.ASTNodeAccess;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.Node;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.StringProvider;
import net.sf.jsqlparser.parser.Token;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.create.table.ColDataType;
import net.sf.jsqlparser.statement.select.SelectItem;
import rhumb.core.event.Values;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.error.JobException;
import rhumb.sql.type.TypeSpelling;
import rhumb.sql.type.ValueType;

/** A parsed query: JSqlParser's statements, and the way from their parts back to the text. */
public record SqlText(String text, List<Statement> statements) {
    private static final int MAX_LENGTH = 1_000_000;
    private static final int MAX_PARSING_SECONDS = 20;

    /** Reads one or more statements with semicolons between them, or throws a {@link JobException}. */
    public static SqlText parse(String query) {
        if (query.length() > MAX_LENGTH) {
            throw new JobException(
                    "the query has " + query.length() + " characters, and the limit is " + MAX_LENGTH + ".");
        }
        // Some editors start a file with a byte order mark.
        String text = query.startsWith("\uFEFF") ? query.substring(1) : query;
        List<Statement> statements = text.isBlank() ? List.of() : statements(text);
        if (statements.isEmpty()) {
            throw new JobException("the query is empty.");
        }
        return new SqlText(text, statements);
    }

    private static List<Statement> statements(String text) {
        // The constructor that takes tokens leaves the parser without its settings.
        CCJSqlParser parser = new CCJSqlParser(new StringProvider(text));
        parser.ReInit(new Tokens(text));
        parser.withAllowComplexParsing(true);
        CompletableFuture<Boolean> late =
                new CompletableFuture<Boolean>().completeOnTimeout(true, MAX_PARSING_SECONDS, TimeUnit.SECONDS);
        CompletableFuture<Void> unused = late.thenAccept(isLate -> parser.interrupted = isLate);
        try {
            List<Statement> statements = List.copyOf(parser.Statements());
            if (!parser.interrupted) {
                return statements;
            }
        } catch (ParseException e) {
            if (!parser.interrupted) {
                throw unexpected(text, e.currentToken == null ? parser.token : e.currentToken);
            }
        } catch (SqlException e) {
            throw e;
        } catch (RuntimeException e) {
            // Such as for a number that is too large for its place.
            throw Tokens.span(text, parser.token, parser.token).fault("what comes before this cannot be read.");
        } catch (StackOverflowError e) {
            throw Tokens.span(text, parser.token, parser.token).fault("the query nests too deep to be read.");
        } finally {
            late.complete(false);
        }
        throw new JobException("the query could not be read in " + MAX_PARSING_SECONDS + " seconds. Make it simpler.");
    }

    private static SqlException unexpected(String text, Token lastTaken) {
        Token token = lastTaken.next == null ? lastTaken : lastTaken.next;
        if (token.kind == CCJSqlParser.EOF) {
            int end = text.stripTrailing().length();
            return new Span(text, end, end).fault("the query ends too early.");
        }
        boolean keyword = token.kind != CCJSqlParser.S_IDENTIFIER && token.image.matches("[A-Za-z_]+");
        Span place = Tokens.span(text, token, token);
        return place.fault("the query cannot be read from " + Values.describe(place.text()) + " on."
                + (keyword ? " If that is a name, put it in backticks." : ""));
    }

    /** The whole query, without the blanks around it. */
    public Span whole() {
        return new Span(
                text,
                text.length() - text.stripLeading().length(),
                text.stripTrailing().length());
    }

    /** The place of any of JSqlParser's objects, or the whole query where the parser noted none. */
    public Span spanOf(Object part) {
        return spanOf(part, whole());
    }

    Span spanOf(Object part, Span otherwise) {
        Node node = part instanceof ASTNodeAccess access ? access.getASTNode() : null;
        return node == null || node.jjtGetFirstToken() == null || node.jjtGetLastToken() == null
                ? otherwise
                : Tokens.span(text, node.jjtGetFirstToken(), node.jjtGetLastToken());
    }

    /** Refuses what Rhumb's SQL lacks, such as a subquery or a window. */
    public Syntax syntaxOf(Expression expression) {
        return new SyntaxReader(this).read(expression, whole());
    }

    /** The name of the column that a SELECT item makes: its alias, the column or field that it reads, or its text. */
    public String nameOf(SelectItem<?> item) {
        if (item.getAlias() != null) {
            return Names.unquote(item.getAlias().getName());
        }
        Syntax syntax = syntaxOf(item.getExpression());
        if (syntax instanceof Syntax.Name name) {
            return name.parts().get(name.parts().size() - 1);
        }
        return syntax instanceof Syntax.Field field
                ? field.name()
                : spanOf(item, syntax.span()).text().strip();
    }

    /** A type of a cast or of a CREATE TABLE. A fault points at {@code place}. */
    public static ValueType typeOf(ColDataType type, Span place) {
        try {
            return TypeSpelling.read(type.toString());
        } catch (RefusedValueException e) {
            throw place.fault(e.getMessage());
        }
    }
}
