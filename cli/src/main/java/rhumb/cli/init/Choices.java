package rhumb.cli.init;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.TableId;
import rhumb.core.type.BasicType;
import rhumb.spi.profile.DatabaseProfile;
import rhumb.sql.transform.SecretColumns;

/** Decides what a job does about each table and column that an index would not take as it is. */
final class Choices {
    static final String AS_DOUBLE =
            "a numeric with no precision travels as text, so it is cast to a double, of about 15 digits, to be searched as a number.";

    final List<Part> documents;
    final List<TableId> tables = new ArrayList<>();
    final Map<TableId, List<String>> keys = new LinkedHashMap<>();
    final Map<TableId, String> queries = new LinkedHashMap<>();

    /** By table or document, the fields that hold shapes off the globe. */
    final Map<String, List<String>> strays = new LinkedHashMap<>();

    final Map<TableId, String> indexes = new LinkedHashMap<>();
    final List<String> aboutSource = new ArrayList<>();
    final List<String> aboutColumns = new ArrayList<>();
    final List<String> aboutIndexes = new ArrayList<>();

    /** Whether TINYINT(1) is read as a number. */
    boolean keepsNumbers;

    private final SinkRules sink;
    private final Vendor vendor;

    /** The tables are those to copy beside the documents. */
    Choices(DatabaseProfile database, List<Part> documents, SinkRules sink, InitRequest request) {
        this.vendor = request.vendor();
        this.sink = sink;
        this.documents = documents;
        documents.stream()
                .flatMap(Part::all)
                .map(part -> part.profile)
                .distinct()
                .forEach(this::chooseNumbers);
        database.unreadable().forEach((id, reason) -> {
            Stream<String> sentences = ("it is left out.\n" + reason).lines().map(String::strip);
            aboutSource.addAll(decision(id, sentences.toArray(String[]::new)));
        });
        for (DatabaseProfile.Table table : database.tables()) {
            if (chooseKey(table) && !isKeyedBySecret(table, request)) {
                tables.add(table.table().id());
                chooseNumbers(table);
                chooseColumns(table);
            }
        }
        // After the tables, since a document's bare name would match its namesake too.
        documents.stream()
                .filter(document -> !document.strayPaths().isEmpty())
                .forEach(document -> strays.put(document.name, document.strayPaths()));
        chooseIndexes(request.indexPrefix());
    }

    List<String> all() {
        List<String> aboutDocuments = documents.stream()
                .flatMap(Part::all)
                .flatMap(part -> part.notes.stream()
                        .map(note -> Quoting.oneLine(note.startsWith(" ") ? note : part.path() + ": " + note)))
                .toList();
        return Stream.of(aboutSource, aboutDocuments, aboutColumns, aboutIndexes)
                .flatMap(List::stream)
                .toList();
    }

    /** A column that merely happens to be unique today is no key: a later twin would overwrite a document in silence. */
    private boolean chooseKey(DatabaseProfile.Table profile) {
        CatalogTable table = profile.table();
        TableId id = table.id();
        if (table.primaryKey().isEmpty() && profile.keyCandidate().isEmpty()) {
            String added = Names.unused("row_id", table.columnNames());
            aboutSource.addAll(decision(
                    id,
                    "it has no key by which a change could find its document, so it is left out.",
                    "Give it one: ALTER TABLE " + vendor.sql(id) + " ADD " + added + " " + vendor.serial
                            + " PRIMARY KEY;",
                    "Or add it to table-names, and name columns that are unique together: table-names-config = [{ table = "
                            + Quoting.value(vendor.fullName(id)) + ", primaryKeys = [...] }]"));
            return false;
        } else if (table.primaryKey().isEmpty()) {
            keys.put(id, profile.keyCandidate());
            aboutSource.addAll(decision(
                    id,
                    "it has no primary key, so its unique key (" + String.join(", ", profile.keyCandidate())
                            + ") stands in.",
                    "That key allows NULL, and a row with one will be refused."));
        }
        if (profile.partial()) {
            aboutSource.addAll(decision(id, "only its first rows were looked at; rhumb check --data reads them all."));
        }
        return true;
    }

    /** A key cannot be left out, since it is the document's id. */
    private boolean isKeyedBySecret(DatabaseProfile.Table profile, InitRequest request) {
        Optional<String> secret =
                keyOf(profile).stream().filter(SecretColumns::isSecret).findFirst();
        if (secret.isEmpty() || !request.tables().isEmpty()) {
            return false;
        }
        keys.remove(profile.table().id());
        aboutSource.addAll(decision(
                profile.table().id(),
                "its key " + secret.get() + " is named like a secret, so the table is left out.",
                "To index it all the same, add it to table-names."));
        return true;
    }

    private static List<String> keyOf(DatabaseProfile.Table profile) {
        return profile.table().primaryKey().isPresent() ? profile.table().primaryKeyColumns() : profile.keyCandidate();
    }

    /** Whether the column is a number that would reach the index as text. A key stays exact. */
    static boolean isNumberInText(DatabaseProfile.Table profile, Column column) {
        return column.type() == BasicType.STRING
                && profile.numbers().contains(column.name())
                && profile.table().keys().stream()
                        .noneMatch(key -> key.columns().contains(column.name()));
    }

    private void chooseNumbers(DatabaseProfile.Table profile) {
        for (String column : profile.numbers()) {
            if (profile.table().column(column).orElseThrow().type() != BasicType.BOOLEAN) {
                continue;
            }
            keepsNumbers = true;
            aboutSource.addAll(decision(
                    profile.table().id() + ", column " + column,
                    "this TINYINT(1) holds more than 0 and 1, so every TINYINT(1) is read as a number."));
        }
    }

    private void chooseColumns(DatabaseProfile.Table profile) {
        CatalogTable table = profile.table();
        List<String> taken = new ArrayList<>(table.columnNames());
        List<String> excepted = new ArrayList<>();
        List<String> replaced = new ArrayList<>();
        List<String> renamed = new ArrayList<>();
        for (Column column : table.columns()) {
            String own = Quoting.sql(column.name());
            Optional<String> expression = Optional.of(own);
            boolean hasStrays = false;
            if (SecretColumns.isSecret(column.name())) {
                boolean isKey = keyOf(profile).contains(column.name());
                aboutColumns.addAll(decision(
                        table.id() + ", column " + column.name(),
                        isKey
                                ? "it is named like a secret, and is sent since it is the key."
                                : PrivateColumns.SECRET_LEFT_OUT));
                if (!isKey) {
                    // The job's Filter takes it out.
                    continue;
                }
            } else if (isNumberInText(profile, column)) {
                expression = Optional.of("CAST(" + own + " AS DOUBLE)");
                aboutColumns.addAll(decision(table.id() + ", column " + column.name(), AS_DOUBLE));
            } else if (column.type().sqlType().isSpatial()) {
                SpatialChoice choice =
                        SpatialChoice.of(column, profile.shapes().get(column.name()), new ShapeSql.Transform());
                expression = choice.expression();
                hasStrays = choice.hasStrays();
                if (!choice.sentences().isEmpty()) {
                    aboutColumns.addAll(decision(
                            table.id() + ", column " + column.name(),
                            choice.sentences().toArray(String[]::new)));
                }
            }
            if (expression.isEmpty()) {
                excepted.add(own);
                continue;
            }
            String field = fieldName(table.id(), column.name(), taken);
            if (hasStrays) {
                strays.computeIfAbsent(table.id().toString(), unused -> new ArrayList<>())
                        .add(field);
            }
            String name = Quoting.sql(field);
            if (!name.equals(own)) {
                excepted.add(own);
                renamed.add(", " + expression.get() + " AS " + name);
            } else if (!expression.get().equals(own)) {
                replaced.add(expression.get() + " AS " + own);
            }
        }
        // With a star, a column that the table gains later passes too.
        String changes = clause("EXCEPT", excepted) + clause("REPLACE", replaced) + String.join("", renamed);
        if (!changes.isEmpty()) {
            queries.put(table.id(), "SELECT *" + changes + " FROM dual");
        }
    }

    private static String clause(String keyword, List<String> items) {
        return items.isEmpty() ? "" : " " + keyword + " (" + String.join(", ", items) + ")";
    }

    private String fieldName(TableId table, String column, List<String> taken) {
        if (sink.takesColumn(column)) {
            return column;
        }
        String name = Names.take(Names.plain(column, "column"), taken);
        aboutColumns.addAll(decision(
                table + ", column " + column, "that name is not safe for a field, so it becomes " + name + "."));
        return name;
    }

    /** A table whose own name serves keeps it, so those come first. */
    private void chooseIndexes(String prefix) {
        List<String> taken = new ArrayList<>();
        documents.forEach(document -> taken.add((prefix + document.name).toLowerCase(Locale.ROOT)));
        List<TableId> others = new ArrayList<>();
        for (TableId id : tables) {
            String name = (prefix + id.table()).toLowerCase(Locale.ROOT);
            if (sink.takesIndex(name) && !taken.contains(name)) {
                taken.add(name);
            } else {
                others.add(id);
            }
        }
        for (TableId id : others) {
            String own = (prefix + id.table()).toLowerCase(Locale.ROOT);
            String name = Names.unused((prefix + Names.plain(id.table(), "table")).toLowerCase(Locale.ROOT), taken);
            aboutIndexes.addAll(decision(
                    id,
                    (sink.takesIndex(own) ? "another table has the index " : "no index should be named ")
                            + Quoting.key(own) + ", so it goes to " + name + "."));
            taken.add(name);
            indexes.put(id, name);
        }
    }

    /** The lines of a comment. The sentences say what was found and done, and then how to do otherwise. */
    static List<String> decision(Object subject, String... sentences) {
        return IntStream.range(0, sentences.length)
                .mapToObj(i -> Quoting.oneLine((i == 0 ? subject + ": " : "  ") + sentences[i]))
                .toList();
    }
}
