package rhumb.connector.elasticsearch.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import rhumb.connector.elasticsearch.mapping.FieldFit;
import rhumb.connector.elasticsearch.mapping.IndexState;
import rhumb.connector.elasticsearch.mapping.Leaves;
import rhumb.connector.elasticsearch.mapping.NewFields;
import rhumb.connector.elasticsearch.shape.MapShapes;
import rhumb.core.geometry.SpatialReferences;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.type.ArrayType;
import rhumb.core.type.BasicType;
import rhumb.core.type.DataType;
import rhumb.core.type.GeometryType;
import rhumb.core.type.MapType;
import rhumb.spi.SaveModes;
import rhumb.spi.error.JobException;
import rhumb.spi.option.Option;
import rhumb.spi.option.Options;

/** What the job file says of one schema of one table: its index, its ids and its fields. It touches no server. */
public record Destination(
        CatalogTable table,
        Options options,
        IndexName index,
        DocumentIds ids,
        Routing routing,
        List<String> embedded,
        TableLayout layout) {
    private static final Set<String> METADATA_FIELDS = Set.of(
            "_id",
            "_index",
            "_source",
            "_routing",
            "_version",
            "_seq_no",
            "_ignored",
            "_field_names",
            "_doc_count",
            "_nested_path",
            "_data_stream_timestamp");

    /** Refuses a table that no index could take. */
    public static Destination of(Options sinkOptions, CatalogTable table) {
        return of(sinkOptions, table, fault -> {
            throw fault;
        });
    }

    /** Hands over each fault that further checks can do without. */
    public static Destination of(Options sinkOptions, CatalogTable table, Consumer<JobException> refuse) {
        Options options = sinkOptions.forTable(table);
        IndexName index = new IndexName(options, table);
        index.fault()
                .ifPresent(reason -> refuse.accept(options.refusal(
                        SinkOptions.INDEX,
                        "cannot write " + table.id() + ": " + reason
                                + ".\n  Change index, or give this table its own in table_indexes.")));
        DocumentIds ids = new DocumentIds(options, table);
        List<String> embedded = options.find(SinkOptions.EMBED_JSON).orElse(List.of());
        Destination made = new Destination(
                table,
                options,
                index,
                ids,
                new Routing(options, table),
                embedded,
                TableLayout.of(options, table.name()));
        List<String> faults = table.columns().stream()
                .flatMap(Column::andFields)
                .flatMap(column -> made.fault(column).stream())
                .toList();
        if (!faults.isEmpty()) {
            refuse.accept(new JobException(made.cannotWrite() + "\n  " + String.join("\n  ", faults)));
        }
        return made;
    }

    public Optional<String> pipeline() {
        return options.find(SinkOptions.PIPELINE).filter(name -> !name.isEmpty());
    }

    /** Whether a document's id alone does not tell where it lies. */
    public boolean isPlacedByRow() {
        return routing.isSet() || index.dependsOnRow();
    }

    /** Why the routing cannot go through the name to this index, which is where that is an alias with a routing. */
    public Optional<String> routingFault(IndexState behind, String name) {
        return behind.routingOf(name)
                .filter(unused -> routing.isSet())
                .map(own -> "cannot write " + table.id() + " to alias \"" + name + "\": it has a routing of its own."
                        + "\n  Remove that, or the sink's routing.");
    }

    /** Why a row may not have the index made that it names. */
    public Optional<String> faultOfCreating(String name) {
        SaveModes.Schema mode = options.get(SaveModes.SCHEMA);
        return Optional.of("index \"" + name + "\" does not exist, and schema_save_mode is " + mode
                        + ".\n  Create it, or use CREATE_SCHEMA_WHEN_NOT_EXIST.")
                .filter(unused -> mode != SaveModes.Schema.CREATE_SCHEMA_WHEN_NOT_EXIST);
    }

    public String cannotWrite() {
        return "cannot write " + table.id() + " to index \"" + index + "\"";
    }

    /** The mapping that the column gets where the index has none. */
    public ObjectNode newField(Column column) {
        ObjectNode made = embeds(column) ? NewFields.ofEmbeddedJson() : NewFields.of(column, embedded);
        return NewFields.overlaid(made, ownMapping(column.name()));
    }

    /** Embedded JSON may be an object, a list or a number, and only its values tell. A dynamic index sees to it. */
    public boolean isLeftToServer(Column column) {
        return embeds(column) && !hasOwnMapping(column);
    }

    public Map<String, ObjectNode> newFields(List<Column> columns) {
        Map<String, ObjectNode> fields = new LinkedHashMap<>();
        columns.forEach(column -> fields.put(column.name(), newField(column)));
        return fields;
    }

    public IndexState newIndex(String name) {
        return newIndex(name, newFields(table.columns()));
    }

    public IndexState newIndex(String name, Map<String, ObjectNode> fields) {
        Map<String, ObjectNode> explicit = new LinkedHashMap<>(fields);
        table.columns().stream().filter(this::isLeftToServer).map(Column::name).forEach(explicit::remove);
        otherFields().forEach(explicit::putIfAbsent);
        return IndexState.planned(name, explicit, layout.settings());
    }

    public FieldFit fit(Column column, JsonNode field) {
        return FieldFit.of(column, field, embedded);
    }

    /** The {@code index_settings} by their full names. */
    public Map<String, JsonNode> settings() {
        return Leaves.ofSettings(layout.settings());
    }

    /** The columns and the fields inside them, each named by its path. */
    public List<Column> paths() {
        return table.columns().stream().flatMap(Column::andFields).toList();
    }

    public boolean embeds(Column column) {
        return embedded.contains(column.name());
    }

    /** Whether {@code embed_json} or {@code mappings} names the column or path. */
    public boolean names(Option<?> option, String column) {
        return option.equals(SinkOptions.EMBED_JSON)
                ? embedded.contains(column)
                : !ownMapping(column).isMissingNode()
                        || !ownMapping(column.replace(".", ".properties.")).isMissingNode();
    }

    public boolean hasOwnMapping(Column column) {
        return !ownMapping(column.name()).isMissingNode();
    }

    public JsonNode ownMapping(String column) {
        return layout.mappingOf(column);
    }

    /** The fields that {@code mappings} gives the table beside those of its columns. */
    public Map<String, ObjectNode> otherFields() {
        return layout.fieldsBeside(table.columnNames(), pipeline().isPresent());
    }

    private static DataType withoutArrays(DataType type) {
        return type instanceof ArrayType array ? withoutArrays(array.element()) : type;
    }

    /** No transform reaches into a part of a document, but the database's own SQL does. */
    private boolean isTransformable(Column shape) {
        return table.columns().contains(shape) && shape.type().sqlType().isSpatial();
    }

    private String wayToDegrees(Column shape, long srid) {
        if (isTransformable(shape) && !SpatialReferences.isKnown(srid)) {
            return "Only its database knows that system. Convert it there, with ST_Transform(" + shape.name() + ", "
                    + MapShapes.SRID + ") in a generated column, a query or a document's fields";
        } else if (isTransformable(shape)) {
            return (srid == 0
                            ? "If it holds longitude and latitude, label it in a Sql transform: ST_SetSRID("
                            : "Convert it in a Sql transform: ST_Transform(")
                    + shape.name() + ", " + MapShapes.SRID + ")";
        }
        return (srid == 0
                        ? "If it holds longitude and latitude, label it in the part's fields, with PostGIS's ST_SetSRID or MySQL's ST_SRID(..., "
                        : "Convert it in the part's fields, with ST_Transform(..., ")
                + MapShapes.SRID + ")";
    }

    /** Why a column with a dot in its name cannot lie beside the columns of that table, which may be its own. */
    Optional<String> rivalOf(Column column, Destination other) {
        if (!column.name().contains(".") || !table.columns().contains(column)) {
            return Optional.empty();
        }
        return other.table.columns().stream()
                .filter(outer -> column.name().startsWith(outer.name() + "."))
                .filter(outer -> !NewFields.takesFields(other.newField(outer))
                        || outer.andFields().anyMatch(inner -> inner.name().equals(column.name())))
                .findFirst()
                .map(outer ->
                        "column \"" + column.name() + "\" cannot keep its name: an index reads it as a field inside \""
                                + outer.name() + "\", which is a column of " + other.table.id() + ".\n  "
                                + renaming(column, column.name().replace('.', '_')));
    }

    private String renaming(Column column, String better) {
        return "Rename it in a Sql transform: SELECT * EXCEPT (%1$s), %1$s AS %2$s FROM %3$s"
                .formatted(
                        quoted(column.name()),
                        quoted(better),
                        quoted(table.name().table()));
    }

    private static String quoted(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    private Optional<String> fault(Column column) {
        String subject = "column \"" + column.name() + "\" ";

        List<String> steps = List.of(column.name().split("\\.", -1));
        if (METADATA_FIELDS.contains(column.name())) {
            return Optional.of(
                    subject + "has the name of one of the index's own fields.\n  Rename it with a transform.");
        } else if (steps.stream().anyMatch(String::isBlank)) {
            String better = steps.stream().filter(step -> !step.isBlank()).collect(Collectors.joining("_", "", "_"));
            return Optional.of(subject
                    + "cannot keep its name: an index reads a dot as a step into an object, and needs"
                    + " a name on both sides of it.\n  " + renaming(column, better));
        } else if (steps.size() > 1 && rivalOf(column, this).isPresent()) {
            return rivalOf(column, this);
        } else if (embeds(column) && withoutArrays(column.type()) != BasicType.STRING) {
            return Optional.of(subject + "is " + column.type() + ", and embed_json takes only JSON and text.");
        } else if (!column.fields().isEmpty() || column.shapes().findAny().isEmpty()) {
            return Optional.empty();
        } else if (withoutArrays(column.type()) instanceof MapType) {
            return Optional.of(subject + "is " + column.type()
                    + ", and no search would find a shape inside a MAP.\n  Make it a column of its own.");
        } else if (column.srid().orElse(MapShapes.SRID) != MapShapes.SRID) {
            long srid = column.srid().getAsLong();
            return Optional.of(
                    subject + "is " + column.type() + " with SRID " + srid + ", and the index takes only SRID "
                            + MapShapes.SRID + ".\n  " + wayToDegrees(column, srid) + ", or leave it out.");
        } else if (GeometryType.of(withoutArrays(column.type())).dimensions().hasM()) {
            return Optional.of(subject + "is " + column.type() + ", and the index holds no M.\n  Drop it in "
                    + (isTransformable(column)
                            ? "a Sql transform: ST_Force2D(" + column.name() + ")"
                            : "the part's fields, with ST_Force2D")
                    + ", or leave it out.");
        }
        return Optional.empty();
    }

    /** Whether a row of its table may move to another table of the index, and keep its id. */
    public boolean isShard() {
        return options.get(SinkOptions.DISJOINT_KEYS) || table.whole().isPresent();
    }
}
