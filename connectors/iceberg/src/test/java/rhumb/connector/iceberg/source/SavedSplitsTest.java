package rhumb.connector.iceberg.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.junit.jupiter.api.Test;
import rhumb.connector.iceberg.catalog.CatalogSettings;
import rhumb.connector.iceberg.catalog.TableName;

class SavedSplitsTest {
    @Test
    void splitsAreStillWrittenAsVersion1() throws IOException {
        SimpleVersionedSerializer<List<FileSplit>> serializer = new DataFileSource(
                        CatalogSettings.local(Path.of("lake")), Map.of())
                .getEnumeratorCheckpointSerializer();
        try (InputStream sample = getClass().getResourceAsStream("splits-v1.json")) {
            byte[] saved = sample.readAllBytes();
            assertThat(serializer.serialize(serializer.deserialize(1, saved)))
                    .asString(UTF_8)
                    .isEqualTo(new String(saved, UTF_8).strip());
        }
    }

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
