package rhumb.connector.fluss.resync;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.fluss.row.BinaryString;
import org.apache.fluss.row.GenericRow;
import org.junit.jupiter.api.Test;
import rhumb.core.event.Resync;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.TableId;
import rhumb.spi.StepFolder;
import rhumb.testing.FlussDatabase;

/** The sample is a step's folder as format 1 writes it. It never changes. */
class SavedNotesTest {
    @Test
    void opensTheNotesOfFormatOne() throws URISyntaxException {
        StepFolder folder = new StepFolder(
                Path.of(SavedNotesTest.class.getResource("notes-v1").toURI()));
        CatalogTable cities = new CatalogTable("MySQL", TableId.of("world", "cities"), List.of(), List.of(), null);
        assertThat(ChangelogSweep.beginsOf(new Resync(cities, 77, Resync.Phase.END, Resync.Kind.FIRST), folder))
                .isEqualTo(Map.of("null/0", 41L, "3/1", 9L));
    }

    @Test
    void aWrittenKeyKeepsItsText() {
        KeyText keys = new KeyText(FlussDatabase.layout("id INT; name STRING; land STRING", "land", "id")
                .build()
                .getSchema());
        byte[] text = "Am5vrAI=".getBytes(US_ASCII);
        assertThat(keys.of(GenericRow.of(300, null, BinaryString.fromString("no"))))
                .isEqualTo(text);
        assertThat(keys.rowOf(text).getInt(0)).isEqualTo(300);
    }
}
