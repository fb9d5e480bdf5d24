package rhumb.connector.mysql.ddl;

import static io.debezium.ddl.parser.mysql.generated.MySqlParser.AS_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.AUTO_INCREMENT_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.COMMENT_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.DEFAULT_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.FALSE_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.INVISIBLE_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.KEY_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.NOT2_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.NOT_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.NULL_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.PRIMARY_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_collate;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_columnAttribute;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_dataType;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_exprWithParentheses;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_now;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_nullLiteral;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.RULE_textLiteral;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.SERIAL_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.SRID_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.STORED_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.TRUE_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.UNIQUE_SYMBOL;
import static io.debezium.ddl.parser.mysql.generated.MySqlParser.VISIBLE_SYMBOL;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rhumb.connector.mysql.schema.Collations;
import rhumb.connector.mysql.schema.ColumnType;
import rhumb.connector.mysql.schema.Generation;
import rhumb.connector.mysql.schema.MySqlColumn;
import rhumb.connector.mysql.schema.MySqlType;
import rhumb.connector.mysql.schema.ServerTraits;

/** A column as a statement defines it, and the keys that it declares in passing. */
record ColumnDefinition(MySqlColumn column, boolean primary, boolean unique) {
    static ColumnDefinition read(String name, Syntax field, String tableCollation, ServerTraits traits) {
        Syntax declared = field.get(RULE_dataType);
        ColumnType type = DataTypes.declared(declared);
        String collation = null;
        if (type.kind().hasCollation()) {
            collation = collation(field, declared, tableCollation, new CollationClauses(traits));
            type = DataTypes.inCharset(type, Collations.charsetOf(collation));
        }
        boolean generated = field.has(AS_SYMBOL);
        boolean unique = declared.firstToken() == SERIAL_SYMBOL;
        boolean nullable =
                !unique && (type.kind() != MySqlType.TIMESTAMP || generated || traits.explicitTimestampDefaults());
        boolean autoIncrement = unique;
        boolean primary = false;
        boolean invisible = false;
        Long srid = null;
        String defaultValue = null;
        String comment = "";
        for (Syntax attribute : field.all(RULE_columnAttribute)) {
            switch (attribute.firstToken()) {
                case NULL_SYMBOL -> nullable = true;
                case NOT_SYMBOL, NOT2_SYMBOL ->
                    nullable &= attribute.child(RULE_nullLiteral).isEmpty();
                case AUTO_INCREMENT_SYMBOL -> {
                    nullable = false;
                    autoIncrement = true;
                }
                case SERIAL_SYMBOL -> {
                    nullable = false;
                    unique = true;
                    autoIncrement = true;
                }
                case PRIMARY_SYMBOL, KEY_SYMBOL -> primary = true;
                case UNIQUE_SYMBOL -> unique = true;
                case VISIBLE_SYMBOL, INVISIBLE_SYMBOL -> invisible = attribute.firstToken() == INVISIBLE_SYMBOL;
                case SRID_SYMBOL -> srid = attribute.children().get(0).numbers().get(0);
                case DEFAULT_SYMBOL ->
                    defaultValue = defaultValue(attribute.children().get(0), type);
                case COMMENT_SYMBOL -> comment = attribute.children().get(0).string();
                default -> {}
            }
        }
        Generation generation = generated
                ? new Generation(Expressions.portable(field.get(RULE_exprWithParentheses)), field.has(STORED_SYMBOL))
                : null;
        collation = type.kind().hasCollation() ? collation : null;
        MySqlColumn column = new MySqlColumn(
                name, type, collation, nullable, srid, generation, autoIncrement, invisible, defaultValue, comment);
        return new ColumnDefinition(column, primary, unique);
    }

    private static String collation(Syntax field, Syntax type, String tableCollation, CollationClauses clauses) {
        List<Syntax> own = new ArrayList<>(List.of(type));
        field.child(RULE_collate).ifPresent(own::add);
        // A COLLATE inside an expression is not the column's.
        field.all(RULE_columnAttribute)
                .forEach(attribute -> attribute.child(RULE_collate).ifPresent(own::add));
        String collation = clauses.of(own, () -> tableCollation)
                .or(() -> DataTypes.impliedCharset(type).map(clauses::defaultOf))
                .orElse(tableCollation);
        boolean byCode = own.size() == 1 && DataTypes.sortsByCode(type) && !collation.equals(Collations.BINARY);
        return byCode ? Collations.charsetOf(collation) + "_bin" : collation;
    }

    /** As {@code information_schema} spells the common defaults, and otherwise as the statement does. */
    static @Nullable String defaultValue(Syntax value, ColumnType type) {
        String source = value.source();
        if (value.rule() == RULE_exprWithParentheses) {
            return source.substring(1, source.length() - 1).strip();
        } else if (value.firstToken() == NULL_SYMBOL) {
            return null;
        } else if (value.find(RULE_now).isPresent()) {
            return "CURRENT_TIMESTAMP" + (type.scale() == 0 ? "" : "(" + type.scale() + ")");
        }
        String text = value.find(RULE_textLiteral).map(Syntax::string).orElse(source);
        if (value.firstToken() == TRUE_SYMBOL || value.firstToken() == FALSE_SYMBOL) {
            text = value.firstToken() == TRUE_SYMBOL ? "1" : "0";
        }
        return type.kind() == MySqlType.DECIMAL && text.matches("[-+]?\\d+(\\.\\d*)?")
                ? new BigDecimal(text)
                        .setScale(type.scale(), RoundingMode.HALF_UP)
                        .toPlainString()
                : text;
    }
}
