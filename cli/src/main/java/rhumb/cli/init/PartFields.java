package rhumb.cli.init;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rhumb.core.table.Column;
import rhumb.core.type.SqlType;
import rhumb.spi.profile.DatabaseProfile;
import rhumb.sql.transform.SecretColumns;

/** Chooses what a part of a document takes from its table. */
record PartFields(Relations relations, SinkRules sink, ShapeSql shapes) {
    private static final Pattern SOFT_DELETE = Pattern.compile("(?i)(is_)?deleted(_(at|on))?");
    private static final Pattern RATING = Pattern.compile("(?i)(.*_)?(rating|stars|score)");

    /** A mean of floats would depend on the order of the rows. */
    private static final Set<SqlType> EXACT_NUMBERS =
            Set.of(SqlType.TINYINT, SqlType.SMALLINT, SqlType.INT, SqlType.BIGINT, SqlType.DECIMAL);

    Vendor vendor() {
        return relations.vendor();
    }

    /** Lists the fields only where one differs from its column, so that elsewhere a later column passes too. */
    void columns(Part part) {
        List<String> names = part.table().columnNames();
        part.taken.addAll(names);
        List<String> fields = part.table().columns().stream()
                .flatMap(column -> field(part, column).stream())
                .toList();
        if (!fields.equals(names.stream().map(vendor()::column).toList())) {
            if (part.shape == Part.Shape.ROOT) {
                part.notes.add("its fields are listed, so add to them a column that the table gains later.");
            }
            part.settings.addAll(Quoting.list("fields", fields.isEmpty() ? List.of("1 AS present") : fields));
        }
    }

    private Optional<String> field(Part part, Column column) {
        String subject = "column " + column.name();
        String own = vendor().sql(column.name());
        Optional<String> expression = Optional.of(own);
        boolean hasStrays = false;
        if (SecretColumns.isSecret(column.name())
                && !(part.shape == Part.Shape.ROOT
                        && part.table().primaryKeyColumns().contains(column.name()))) {
            part.notes.addAll(Choices.decision(subject, PrivateColumns.SECRET_LEFT_OUT));
            return Optional.empty();
        } else if (part.shape != Part.Shape.ROOT && PrivateColumns.isPersonal(column.name())) {
            part.notes.addAll(Choices.decision(subject, "it is named like personal data, so it is left out."));
            return Optional.empty();
        } else if (SOFT_DELETE.matcher(column.name()).matches()) {
            part.notes.addAll(Choices.decision(
                    subject,
                    "rows that it marks are kept. To leave them out, add where = "
                            + Quoting.value(
                                    own + (column.name().matches("(?i).*_(at|on)") ? " IS NULL" : " IS NOT TRUE"))));
        } else if (Choices.isNumberInText(part.profile, column)) {
            part.notes.addAll(Choices.decision(subject, Choices.AS_DOUBLE));
            expression = Optional.of("CAST(" + own + " AS double precision)");
        } else if (column.isJson()) {
            part.notes.addAll(Choices.decision(
                    subject, "its JSON is one text. To search inside it, name it in the sink's embed_json."));
        } else if (column.type().sqlType().isSpatial()) {
            SpatialChoice choice =
                    SpatialChoice.of(column, part.profile.shapes().get(column.name()), shapes);
            part.notes.addAll(Choices.decision(subject, choice.sentences().toArray(String[]::new)));
            expression = choice.expression();
            hasStrays = choice.hasStrays();
        }
        if (expression.isEmpty()) {
            return expression;
        }
        String sql = expression.get();
        String name = column.name();
        // A name after AS can hold no quote.
        if (!sink.takesColumn(name) || (!sql.equals(own) && name.contains(vendor().quote))) {
            name = Names.take(Names.plain(name, "column"), part.taken);
            part.notes.addAll(
                    Choices.decision(subject, "that name is not safe for a field, so it becomes " + name + "."));
        }
        if (hasStrays) {
            part.strays.add(name);
        }
        return Optional.of((sql.equals(own) && name.equals(column.name()) ? "" : sql + " AS ") + vendor().column(name));
    }

    /** The one text of a table that holds nothing else, as a table of tags does. */
    Optional<String> label(DatabaseProfile.Table profile) {
        List<Column> own = relations.ownColumns(profile.table()).toList();
        return own.size() == 1 && relations.toParentsOf(profile.table().id()).isEmpty()
                ? Optional.of(own.get(0))
                        .filter(column -> column.type().sqlType() == SqlType.STRING
                                && !SecretColumns.isSecret(column.name())
                                && !PrivateColumns.isPersonal(column.name()))
                        .map(Column::name)
                : Optional.empty();
    }

    boolean hasRating(DatabaseProfile.Table profile) {
        return numbers(profile).anyMatch(name -> RATING.matcher(name).matches());
    }

    void aggregates(Part part) {
        List<String> fields = new ArrayList<>(List.of("COUNT(*) AS count"));
        numbers(part.profile)
                .forEach(name -> fields.add("AVG(" + vendor().sql(name) + ") AS "
                        + vendor().column(Names.take("mean_" + Names.plain(name, "column"), part.taken))));
        part.settings.addAll(Quoting.list("fields", fields));
    }

    private Stream<String> numbers(DatabaseProfile.Table profile) {
        return relations
                .ownColumns(profile.table())
                .filter(column -> EXACT_NUMBERS.contains(column.type().sqlType())
                        || profile.numbers().contains(column.name()))
                .filter(column -> !SecretColumns.isSecret(column.name()) && !PrivateColumns.isPersonal(column.name()))
                .map(Column::name)
                .filter(name -> !name.matches(".*(_id|_ID|Id)"));
    }
}
