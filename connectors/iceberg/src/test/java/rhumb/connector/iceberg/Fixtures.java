package rhumb.connector.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.io.CloseableIterable;
import rhumb.core.geometry.Geometry;
import rhumb.spi.error.Location;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.Options;
import rhumb.spi.option.Setting;
import rhumb.spi.scan.Scan;
import rhumb.spi.scan.ScannableTable;

/** Tables, options and readers that the tests share. */
public final class Fixtures {
    private Fixtures() {}

    /** Each setting is {@code name=value}. */
    public static Options options(OptionSet known, List<String> settings) {
        Location here = new Location("job.conf", 1);
        List<Setting.Entry> entries = settings.stream()
                .map(setting -> setting.split("=", 2))
                .map(parts -> new Setting.Entry(parts[0], Setting.Scalar.of(parts[1], here)))
                .toList();
        return Options.of("Iceberg", new Setting.Block(entries, here), known);
    }

    public static Geometry shape(long srid, String wkt) {
        try {
            return new Geometry(
                    srid,
                    new org.locationtech.jts.io.WKBWriter(2, 2)
                            .write(new org.locationtech.jts.io.WKTReader().read(wkt)));
        } catch (org.locationtech.jts.io.ParseException e) {
            throw new IllegalArgumentException(e);
        }
    }

    public static List<List<Object>> rows(Scan scan) {
        try (scan) {
            List<List<Object>> rows = new ArrayList<>();
            for (Object[] row = scan.next(); row != null; row = scan.next()) {
                rows.add(Arrays.asList(row));
            }
            return rows;
        }
    }

    public static List<List<Object>> rows(ScannableTable table) {
        return rows(table.scan(table.table().columnNames(), List.of()));
    }

    /** By Iceberg's own reader. */
    public static List<List<Object>> libraryRows(Table table) {
        List<List<Object>> rows = new ArrayList<>();
        try (CloseableIterable<Record> records = IcebergGenerics.read(table).build()) {
            records.forEach(
                    row -> rows.add(IntStream.range(0, table.schema().columns().size())
                            .mapToObj(row::get)
                            .toList()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return rows;
    }

    public static void assertNeverHadEqualityDeletes(Table table) {
        assertThat(table.snapshots())
                .allSatisfy(snapshot ->
                        assertThat(snapshot.summary()).containsEntry(SnapshotSummary.TOTAL_EQ_DELETES_PROP, "0"));
    }

    /** By the catalog that Spark uses for a folder. */
    public static Table throughHadoop(Path warehouse, String name) {
        return new HadoopCatalog(new org.apache.hadoop.conf.Configuration(), warehouse.toString())
                .loadTable(TableIdentifier.parse(name));
    }

    public static List<Path> files(Path folder, String suffix) {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(suffix)).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
