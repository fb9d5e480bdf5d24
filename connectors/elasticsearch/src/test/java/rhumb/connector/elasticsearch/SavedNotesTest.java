package rhumb.connector.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import rhumb.connector.elasticsearch.catalog.IndexIdentity;
import rhumb.connector.elasticsearch.layout.Reindexing;
import rhumb.connector.elasticsearch.ownership.ResyncMark;
import rhumb.connector.elasticsearch.plan.SinkPlan;
import rhumb.connector.elasticsearch.write.GeneratedIds;
import rhumb.core.table.TableId;
import rhumb.spi.StepFolder;

/** The sample is a step's folder as format 1 writes it. It never changes. */
class SavedNotesTest {
    @Test
    void opensTheNotesOfFormatOne() throws URISyntaxException {
        StepFolder folder = new StepFolder(
                Path.of(SavedNotesTest.class.getResource("notes-v1").toURI()));

        assertThat(IndexIdentity.notedIn(folder, "cities")).contains(new IndexIdentity(List.of("Zk3", "Ab1")));
        ResyncMark mark = ResyncMark.read(folder, TableId.of("world", "cities")).orElseThrow();
        assertThat(mark.resync()).isEqualTo(77);
        assertThat(List.of(mark.endOf("Zk3", 1).seqNo(), mark.endOf("Zk3", 1).primaryTerm()))
                .containsExactly(9L, 2L);
        assertThat(GeneratedIds.read(folder, 0))
                .contains(new GeneratedIds.Series("0123456789abcdef0123456789abcdef", 12));
        assertThat(Reindexing.isDue(folder, "Zk3")).isTrue();
        assertThat(new SinkPlan(null, Map.of(), Set.of(), "", folder).hasNeighbour("cities"))
                .isTrue();
    }
}
