package rhumb.spi.option;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rhumb.core.Internal;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.Key;
import rhumb.core.table.TableId;
import rhumb.spi.error.JobException;

/** A {@code schema} block: the table of a source that has no catalog to ask. */
@Internal
public record DeclaredSchema(Optional<TableId> id, List<Column> columns, List<Key> keys, Optional<String> comment) {
    private static final Option<String> NAME = Option.of("name", OptionType.TEXT, "The name.");
    private static final Option<String> COMMENT = Option.of("comment", OptionType.TEXT, "A comment.");

    private static final Option<Setting> TYPE =
            Option.of("type", OptionType.ANY, "The column's type.").required();
    private static final Option<Boolean> NULLABLE =
            Option.of("nullable", OptionType.BOOLEAN, "Whether it may be null.").withDefault(true);
    private static final Option<Long> LENGTH =
            Option.of("columnLength", OptionType.longFrom(0), "Its greatest length.");
    private static final Option<Integer> SCALE = Option.of("columnScale", OptionType.integerFrom(0), "Its scale.");
    private static final Option<String> DEFAULT = Option.of("defaultValue", OptionType.TEXT, "Its default.");

    private static final Option<List<String>> KEY_COLUMNS =
            Option.of("columnNames", OptionType.TEXTS, "The key's columns.").required();
    private static final Option<String> CONSTRAINT_NAME =
            Option.of("constraintName", OptionType.TEXT, "The key's name.").required();
    private static final Option<Key.Kind> CONSTRAINT_KIND = Option.of(
                    "constraintType", OptionType.oneOf(Key.Kind.class), "The kind of key.")
            .required();
    private static final Option<String> COLUMN_NAME =
            Option.of("columnName", OptionType.TEXT, "The column.").required();
    private static final Option<List<Options>> CONSTRAINT_COLUMNS = Option.of(
                    "constraintColumns",
                    OptionType.blocks(
                            "a key's column", OptionSet.of(COLUMN_NAME).ignoring("sortType")),
                    "The key's columns.")
            .required();

    private static final OptionSet COLUMN =
            OptionSet.of(NAME.required(), TYPE, NULLABLE, LENGTH, SCALE, DEFAULT, COMMENT);
    private static final OptionSet CONSTRAINT = OptionSet.of(CONSTRAINT_NAME, CONSTRAINT_KIND, CONSTRAINT_COLUMNS);

    private static final Option<String> TABLE =
            Option.of("table", OptionType.TEXT, "The table's name, with its database if it has one.");
    private static final Option<Setting.Block> FIELDS =
            Option.of("fields", OptionType.BLOCK, "Each column's name and type.");
    private static final Option<List<Options>> COLUMNS =
            Option.of("columns", OptionType.blocks("a column", COLUMN), "The columns in full.");
    private static final Option<Options> PRIMARY_KEY = Option.of(
            "primaryKey", OptionType.block("primaryKey", OptionSet.of(NAME, KEY_COLUMNS)), "The primary key.");
    private static final Option<List<Options>> CONSTRAINTS =
            Option.of("constraintKeys", OptionType.blocks("a key", CONSTRAINT), "Other keys.");

    public static final Option<DeclaredSchema> OPTION = Option.of(
            "schema",
            OptionType.block("schema", OptionSet.of(TABLE, COMMENT, FIELDS, COLUMNS, PRIMARY_KEY, CONSTRAINTS))
                    .map(DeclaredSchema::read),
            "The table's columns and keys: see [Declaring a schema](../job-files.md#declaring-a-schema).");

    public CatalogTable toTable(String catalog, String defaultName) {
        return new CatalogTable(catalog, id.orElse(TableId.of(defaultName)), columns, keys, comment.orElse(null));
    }

    private static Column column(Options options) {
        Column typed = TypeNames.column(options.get(NAME), options.get(TYPE));
        return new Column(
                typed.name(),
                typed.type(),
                options.get(NULLABLE),
                options.find(LENGTH).orElse(null),
                options.find(SCALE).orElse(null),
                options.find(DEFAULT).orElse(null),
                options.find(COMMENT).orElse(null),
                typed.options());
    }

    private static Key constraint(Options options) {
        return new Key(
                options.get(CONSTRAINT_KIND),
                options.get(CONSTRAINT_NAME),
                options.get(CONSTRAINT_COLUMNS).stream()
                        .map(column -> column.get(COLUMN_NAME))
                        .toList());
    }

    private static DeclaredSchema read(Options options) {
        List<Column> columns = new ArrayList<>();
        options.find(FIELDS)
                .ifPresent(fields ->
                        fields.entries().forEach(field -> columns.add(TypeNames.column(field.key(), field.value()))));
        options.find(COLUMNS).orElse(List.of()).forEach(column -> columns.add(column(column)));
        if (columns.isEmpty() || (options.has(FIELDS) && options.has(COLUMNS))) {
            throw new JobException(
                    options.location(),
                    "a schema needs either fields { name = type } or columns = [...], with at least one column.");
        }
        try {
            List<Key> keys = new ArrayList<>();
            options.find(PRIMARY_KEY)
                    .ifPresent(key -> keys.add(
                            new Key(Key.Kind.PRIMARY_KEY, key.find(NAME).orElse("PRIMARY"), key.get(KEY_COLUMNS))));
            options.find(CONSTRAINTS).orElse(List.of()).forEach(key -> keys.add(constraint(key)));
            Optional<TableId> id = options.find(TABLE).map(TableId::parse);
            CatalogTable checked = new CatalogTable("", id.orElse(TableId.of("of this schema")), columns, keys, null);
            return new DeclaredSchema(id, checked.columns(), checked.keys(), options.find(COMMENT));
        } catch (IllegalArgumentException e) {
            throw new JobException(options.location(), e.getMessage() + ".");
        }
    }
}
