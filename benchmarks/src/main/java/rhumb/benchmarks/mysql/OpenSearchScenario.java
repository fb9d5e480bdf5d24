package rhumb.benchmarks.mysql;

import java.util.List;
import rhumb.benchmarks.Bench;
import rhumb.benchmarks.CdcPeers;
import rhumb.benchmarks.Scenario;
import rhumb.benchmarks.peers.SeaTunnel;
import rhumb.servers.Jvm;
import rhumb.servers.MySqlServer;
import rhumb.servers.OpenSearchServer;
import rhumb.testing.SearchClient;

/** First loads into OpenSearch, beside ready-made bulk bodies and beside the peers. SeaTunnel needs MySQL 8.0. */
public final class OpenSearchScenario implements Scenario {
    @Override
    public String name() {
        return "opensearch";
    }

    @Override
    public void run(Bench bench) throws Exception {
        Workload flat = Workload.PLACES_WITHOUT_POINT;
        try (Database database =
                        new Database(MySqlServer.V8_0, Workload.PLACES, flat, Workload.COUNTRIES, Workload.POLYGONS);
                OpenSearchServer server = OpenSearchServer.start(Jvm.fullSpeed(2048), List.of())) {
            IndexRace places = new IndexRace(bench, database, server, Workload.PLACES).besideReadyMadeBulks();
            places.add("Rhumb, refresh off", () -> places.rhumb("index_settings.refresh_interval = -1"))
                    .run();
            for (Workload shapes : List.of(Workload.COUNTRIES, Workload.POLYGONS)) {
                new IndexRace(bench, database, server, shapes)
                        .besideReadyMadeBulks()
                        .run();
            }
            if (Bench.WITH_CDC_PEERS) {
                String url = SearchClient.of(server).url();
                CdcRaces readings = new CdcRaces(bench, database, flat);
                new IndexRace(bench, database, server, flat)
                        .add("Flink CDC", () -> {
                            ProcessBuilder command = Bench.JVM.command(
                                    CdcPeers.flinkCdcWithOpenSearch(),
                                    "rhumb.benchmarks.peers.FlinkSqlIndex",
                                    readings.snapshotReading().arguments());
                            command.command().add(url);
                            return command;
                        })
                        .add(
                                "SeaTunnel CDC",
                                () -> SeaTunnel.cdc(readings.snapshotReading(), SeaTunnel.indexSink(url, flat.table())))
                        .run();
            }
        }
    }
}
