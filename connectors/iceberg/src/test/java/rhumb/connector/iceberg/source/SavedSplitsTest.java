package rhumb.connector.iceberg.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import rhumb.connector.iceberg.catalog.CatalogSettings;
import rhumb.connector.iceberg.catalog.TableName;

class SavedSplitsTest {
    @Test
    void splitsOfVersion1Open() throws IOException {
        try (InputStream sample = getClass().getResourceAsStream("splits-v1.json")) {
            assertThat(new DataFileSource(CatalogSettings.local(Path.of("lake")), Map.of())
                            .getEnumeratorCheckpointSerializer()
                            .deserialize(1, sample.readAllBytes()))
                    .containsExactly(new FileSplit(
                            TableName.of("lake.europe", "places"),
                            8_744_736_658_442_914_487L,
                            "/lake/a.parquet",
                            1200));
        }
    }
}
