package rhumb.connector.kafka.format;

import java.io.Serializable;
import java.util.List;
import rhumb.core.event.Row;
import rhumb.core.json.RowJsonReader;
import rhumb.core.table.CatalogTable;

/**
 * A format with its settings.
 *
 * @param envelope whether Debezium's records are written with their schema
 */
public record Encoding(Format format, String delimiter, boolean envelope) implements Serializable {
    public Decoder decoder(CatalogTable table) {
        return switch (format) {
            case JSON -> {
                RowJsonReader reader = RowJsonReader.of(table);
                JsonText.Reading<Row> row = json -> Row.insert(table, 0, reader.read(json));
                yield value -> JsonText.read(value, row);
            }
            case TEXT -> new TextDecoder(table, delimiter);
            case DEBEZIUM_JSON -> new DebeziumDecoder(table);
        };
    }

    public Encoder values(CatalogTable table) {
        return switch (format) {
            case JSON -> JsonEncoder.of(table, table.columnNames());
            case TEXT -> new TextEncoder(table, delimiter);
            case DEBEZIUM_JSON -> DebeziumEncoder.values(table, envelope, false);
        };
    }

    /** For a table whose old rows hold only their key. Only Debezium's format carries changes. */
    public Encoder keyOnlyChanges(CatalogTable table) {
        return DebeziumEncoder.values(table, envelope, true);
    }

    /** The value of the record that says that a table's rows are gone. Only Debezium's format has one. */
    public byte[] truncation(CatalogTable table, boolean keyOnly) {
        return DebeziumEncoder.truncation(table, envelope, keyOnly);
    }

    /** That record's key, where it must have one. */
    public byte[] truncationKey(CatalogTable table) {
        return DebeziumEncoder.truncationKey(table, envelope);
    }

    /** A key is a JSON object of the given columns, in every format. */
    public Encoder keys(CatalogTable table, List<String> columns) {
        return format == Format.DEBEZIUM_JSON
                ? DebeziumEncoder.keys(table, columns, envelope)
                : JsonEncoder.of(table, columns);
    }
}
