package rhumb.connector.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import rhumb.connector.elasticsearch.mapping.IndexState;
import rhumb.connector.elasticsearch.mapping.NewFields;
import rhumb.connector.elasticsearch.shape.MapShapes;
import rhumb.connector.elasticsearch.shape.ShapeValidity;
import rhumb.core.event.Row;
import rhumb.core.geometry.Geometry;
import rhumb.core.json.JsonBuffer;
import rhumb.core.json.RowJsonWriter;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.spi.sink.RowCheck;

/** Makes a row's document as the writer does, and then holds it against what the server is known to refuse. */
final class DocumentCheck implements RowCheck {
    private static final int MOST_TERM_BYTES = 32_766;

    private final Destination destination;
    private final RowJsonWriter documents;
    private final List<Function<Row, Optional<String>>> serverRules = new ArrayList<>();
    private final JsonBuffer document = new JsonBuffer();

    private DocumentCheck(Destination destination, IndexState index) {
        this.destination = destination;
        CatalogTable table = destination.table();
        documents = IndexSchema.check(destination, index, new PlannedTable(table, false), Set.of())
                .documents();
        Map<String, JsonNode> fields = index.fields(table.columnNames());
        for (int i = 0; i < table.columns().size(); i++) {
            Column column = table.columns().get(i);
            JsonNode field = fields.getOrDefault(column.name(), destination.newField(column));
            String type = NewFields.typeOf(field);
            if (type.equals("geo_shape") && column.type().sqlType().isSpatial() && !index.skipsMalformed(field)) {
                addRule(i, value -> ShapeValidity.fault(MapShapes.of((Geometry) value)));
            } else if (type.equals("keyword") && !field.has("ignore_above")) {
                addRule(i, DocumentCheck::termFault);
            }
        }
    }

    static RowCheck of(Destination destination, ElasticsearchCatalog catalog, RowCheck.Against against) {
        IndexName name = destination.index();
        boolean asks = against == RowCheck.Against.PRESENT_TARGET
                && !name.dependsOnRow()
                && name.fault().isEmpty();
        List<IndexState> present = asks ? catalog.indexes(name.toString()) : List.of();
        return new DocumentCheck(
                destination,
                present.isEmpty()
                        ? destination.newIndex(
                                name.toString(),
                                destination.newFields(destination.table().columns()))
                        : present.get(0));
    }

    @Override
    public Optional<String> refusal(Row row) {
        try {
            destination.ids().of(row);
            if (destination.index().dependsOnRow()) {
                IndexName.checked(destination.index().of(row));
            }
            document.clear();
            documents.write(row, document);
        } catch (IllegalArgumentException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
        for (Function<Row, Optional<String>> rule : serverRules) {
            Optional<String> fault = rule.apply(row);
            if (fault.isPresent()) {
                return fault;
            }
        }
        return Optional.empty();
    }

    private void addRule(int column, Function<Object, Optional<String>> rule) {
        String subject = "column \"" + destination.table().columns().get(column).name() + "\": ";
        serverRules.add(
                row -> Optional.ofNullable(row.get(column)).flatMap(rule).map(subject::concat));
    }

    private static Optional<String> termFault(Object value) {
        return value instanceof String text
                        && text.length() > MOST_TERM_BYTES / 3
                        && text.getBytes(UTF_8).length > MOST_TERM_BYTES
                ? Optional.of("the text is longer than the " + MOST_TERM_BYTES
                        + " bytes that a keyword field takes. Map it as text, or set ignore_above")
                : Optional.empty();
    }
}
