package rhumb.connector.elasticsearch.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import rhumb.connector.elasticsearch.catalog.ElasticsearchCatalog;
import rhumb.connector.elasticsearch.layout.IndexSchema;
import rhumb.connector.elasticsearch.mapping.IndexState;
import rhumb.connector.elasticsearch.mapping.NewFields;
import rhumb.connector.elasticsearch.plan.Destination;
import rhumb.connector.elasticsearch.plan.IndexName;
import rhumb.connector.elasticsearch.shape.MapShapes;
import rhumb.connector.elasticsearch.shape.ShapeValidity;
import rhumb.core.event.Row;
import rhumb.core.geometry.Geometry;
import rhumb.core.json.JsonBuffer;
import rhumb.core.json.RowJsonWriter;
import rhumb.core.table.Column;
import rhumb.core.type.RefusedValueException;
import rhumb.spi.sink.RowCheck;

/** Makes a row's document as the writer does, and then holds it against what the server is known to refuse. */
public final class DocumentCheck {
    private static final int MOST_TERM_BYTES = 32_766;

    private DocumentCheck() {}

    public static RowCheck of(Destination destination, ElasticsearchCatalog catalog, RowCheck.Against against) {
        IndexName name = destination.index();
        boolean asks = against == RowCheck.Against.PRESENT_TARGET
                && !name.dependsOnRow()
                && name.fault().isEmpty();
        List<IndexState> present = asks ? catalog.indexes(name.toString()) : List.of();
        IndexState index = present.isEmpty() ? destination.newIndex(name.toString()) : present.get(0);
        RowJsonWriter documents = IndexSchema.documentsOf(destination, index);
        List<Consumer<Row>> serverRules = serverRules(destination, index);
        JsonBuffer document = new JsonBuffer();
        return RowCheck.of(row -> {
            destination.ids().of(row);
            if (name.dependsOnRow()) {
                IndexName.check(name.of(row));
            }
            document.clear();
            documents.write(row, document);
            serverRules.forEach(rule -> rule.accept(row));
        });
    }

    private static List<Consumer<Row>> serverRules(Destination destination, IndexState index) {
        List<Column> columns = destination.table().columns();
        Map<String, JsonNode> fields = index.fields(destination.table().columnNames());
        List<Consumer<Row>> rules = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            JsonNode field = fields.getOrDefault(column.name(), destination.newField(column));
            String type = NewFields.typeOf(field);
            if (type.equals("geo_shape") && column.type().sqlType().isSpatial() && !index.skipsMalformed(field)) {
                rules.add(rule(i, column, value -> ShapeValidity.fault(MapShapes.of((Geometry) value))));
            } else if (type.equals("keyword") && !field.has("ignore_above")) {
                rules.add(rule(i, column, DocumentCheck::termFault));
            }
        }
        return rules;
    }

    private static Consumer<Row> rule(int position, Column column, Function<Object, Optional<String>> faultOf) {
        return row -> Optional.ofNullable(row.get(position)).flatMap(faultOf).ifPresent(fault -> {
            throw new RefusedValueException(fault).inColumn(column.name());
        });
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
