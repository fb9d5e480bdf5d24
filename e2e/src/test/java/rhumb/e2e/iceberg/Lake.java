package rhumb.e2e.iceberg;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import rhumb.core.geometry.Geometry;
import rhumb.core.table.TableId;
import rhumb.spi.scan.Scan;
import rhumb.spi.scan.Warehouse;
import rhumb.spi.scan.WarehouseFactory;

/** A local warehouse, as the tests see it. */
public record Lake(Path folder) {
    /** An {@code Iceberg} block with these options. */
    public String block(String options) {
        return "Iceberg { iceberg.catalog.config { type = hadoop, warehouse = \"%s\" }\n%s\n}"
                .formatted(folder, options);
    }

    Warehouse warehouse() {
        return ServiceLoader.load(WarehouseFactory.class)
                .findFirst()
                .orElseThrow()
                .open(folder);
    }

    public List<String> columns(TableId id) {
        return warehouse()
                .findTable(id)
                .map(table -> table.table().columnNames())
                .orElse(List.of());
    }

    /** None while the table does not exist. A shape is its WKB in hex, as MySQL spells it. */
    public List<List<Object>> rows(TableId id) {
        List<List<Object>> rows = new ArrayList<>();
        warehouse().findTable(id).ifPresent(table -> {
            try (Scan scan = table.scan(table.table().columnNames(), List.of())) {
                for (Object[] row = scan.next(); row != null; row = scan.next()) {
                    rows.add(Stream.of(row)
                            .map(value -> value instanceof Geometry shape
                                    ? HexFormat.of().withUpperCase().formatHex(shape.wkb())
                                    : value)
                            .toList());
                }
            }
        });
        return rows;
    }
}
