package rhumb.cli.init;

import java.util.ArrayList;
import java.util.List;

/** Lays out the job file, with each decision above the settings that carry it out. */
final class JobWriting {

    private final InitRequest request;
    private final Choices choices;
    private final List<String> lines = new ArrayList<>();

    JobWriting(InitRequest request, Choices choices) {
        this.request = request;
        this.choices = choices;
    }

    /** The password is a reference to a variable. */
    String text(String database, String password) {
        add(
                "# Keeps a search index for each " + (choices.documents.isEmpty() ? "table" : "kind of document")
                        + " of " + Quoting.oneLine(database) + " in step with " + request.vendor().product + ".",
                "",
                "env {",
                "  job.mode = STREAMING",
                "}");
        source(password);
        transform();
        sink();
        return String.join("\n", lines) + "\n";
    }

    private void source(String password) {
        add(
                "",
                "source {",
                "  " + request.vendor().connector + " {",
                "    url = " + Quoting.value(request.url()),
                "    username = " + Quoting.value(request.username()),
                "    password = " + password + "  # from the environment");
        comment(4, choices.aboutSource);
        if (!choices.tables.isEmpty()) {
            tables();
        }
        if (!choices.documents.isEmpty()) {
            add("    documents {");
            choices.documents.forEach(
                    document -> document.lines(request.vendor()).forEach(line -> add("      " + line)));
            add("    }");
        }
        if (choices.keepsNumbers) {
            add("    int_type_narrowing = false");
        }
        add("    schema-changes.enabled = true", "  }", "}");
    }

    private void tables() {
        List<String> names =
                choices.tables.stream().map(request.vendor()::fullName).toList();
        Quoting.list("table-names", names).forEach(line -> add("    " + line));
        if (!choices.keys.isEmpty()) {
            add("    table-names-config = [");
            choices.keys.forEach((id, key) -> add("      { table = "
                    + Quoting.value(request.vendor().fullName(id)) + ", primaryKeys = " + Quoting.values(key) + " }"));
            add("    ]");
        }
    }

    private void transform() {
        add("");
        comment(0, choices.aboutColumns);
        add("transform {", "  Filter { exclude_secrets = true }  # also those that a table gains later");
        if (!choices.queries.isEmpty()) {
            queries();
        }
        if (!choices.strays.isEmpty()) {
            strays();
        }
        add("}");
    }

    private void queries() {
        add("  Sql {", "    table_transform = [");
        choices.queries.forEach((id, query) -> add(
                "      {",
                "        table_path = " + Quoting.value(id.toString()),
                "        query = " + Quoting.value(query),
                "      }"));
        add("    ]", "  }");
    }

    private void strays() {
        add("  NullOffGlobe {  # with a warning that names the row", "    table_transform = [");
        choices.strays.forEach((table, fields) ->
                add("      { table_path = " + Quoting.value(table) + ", fields = " + Quoting.values(fields) + " }"));
        add("    ]", "  }");
    }

    private void sink() {
        add(
                "",
                "sink {",
                "  " + SinkRules.SINK + " {  # or OpenSearch",
                "    hosts = " + Quoting.values(request.hosts()));
        request.searchUsername()
                .ifPresent(user -> add(
                        "    username = " + Quoting.value(user),
                        "    password = ${" + InitRequest.SEARCH_PASSWORD + "}  # from the environment"));
        add("    index = " + Quoting.key(request.indexPrefix() + "${table_name}"));
        add("    create_alias = true  # so that rhumb rebuild can swap an index under its readers");
        comment(4, choices.aboutIndexes);
        if (!choices.indexes.isEmpty()) {
            add("    table_indexes {");
            choices.indexes.forEach(
                    (id, index) -> add("      " + Quoting.key(id.toString()) + " = " + Quoting.value(index)));
            add("    }");
        }
        add("  }", "}");
    }

    private void comment(int indent, List<String> decisions) {
        decisions.forEach(line -> add(" ".repeat(indent) + "# " + line));
    }

    private void add(String... more) {
        lines.addAll(List.of(more));
    }
}
