package rhumb.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/** A single node of OpenSearch or Elasticsearch, with plain HTTP and no authentication. */
public abstract class SearchServer extends Server {
    protected SearchServer(String name, String howToGet) {
        super(name, howToGet);
    }

    public final String url() {
        return "http://" + Loopback.HOST + ":" + port();
    }

    /** Makes the folders that a node writes to, and its settings file. */
    protected final void layOutNode(String settingsFile, List<String> extraSettings) throws IOException {
        for (String name : List.of("config", "data", "logs", "plugins", "tmp")) {
            Files.createDirectory(folder().resolve(name));
        }
        List<String> lines = new ArrayList<>(List.of(
                "cluster.name: rhumb",
                "node.name: rhumb",
                "discovery.type: single-node",
                "network.host: " + Loopback.HOST,
                "http.port: " + port(),
                "transport.port: 0",
                "cluster.routing.allocation.disk.threshold_enabled: false"));
        lines.addAll(extraSettings);
        Files.write(folder().resolve("config").resolve(settingsFile), lines);
    }

    @Override
    protected final boolean isReady() {
        // Yellow: every primary shard has been recovered, which matters after a restart.
        new JsonHttp(url()).request("GET", "/_cluster/health?wait_for_status=yellow&timeout=2s", null);
        return true;
    }
}
