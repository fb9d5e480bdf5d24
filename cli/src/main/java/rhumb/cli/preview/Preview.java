package rhumb.cli.preview;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import rhumb.cli.map.MapPage;
import rhumb.engine.check.Sample;
import rhumb.engine.service.JobService;
import rhumb.spi.error.UserLog;

/** A job's sample rows, as one page that loads nothing. */
public final class Preview {
    /** How every page starts, which tells one from a file of the user's. */
    public static final String START = "<!DOCTYPE html>\n<!-- rhumb preview -->";

    private final ObjectNode data = JsonNodeFactory.instance.objectNode();
    private final List<SampleRows> tables;

    /** Reads the first rows of each table. The page shows the job's faults, which are warnings here. */
    public Preview(JobService job, int limit) {
        Sample<SampleRows> sample = job.preview(limit, SampleRows::new);
        sample.faults().forEach(UserLog::warn);
        tables = sample.tables();
        data.put("job", sample.job()).put("limit", limit);
        tables.stream().map(SampleRows::json).forEach(data.putArray("tables")::add);
        sample.faults().forEach(data.putArray("faults")::add);
    }

    public long rows() {
        return tables.stream().mapToLong(SampleRows::size).sum();
    }

    public long refused() {
        return tables.stream().mapToLong(SampleRows::refused).sum();
    }

    public String html() {
        return new MapPage(Preview.class, List.of("swaps.js", "page.js")).html(data);
    }
}
