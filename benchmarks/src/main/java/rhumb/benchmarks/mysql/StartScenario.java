package rhumb.benchmarks.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import rhumb.benchmarks.Bench;
import rhumb.benchmarks.Launcher;
import rhumb.benchmarks.Report;
import rhumb.benchmarks.Scenario;
import rhumb.benchmarks.Spread;
import rhumb.servers.MySqlServer;

/** The time from the launch to the first row of a MySQL-CDC job, to the end of a run with nothing to do, and to the help. */
public final class StartScenario implements Scenario {
    @Override
    public String name() {
        return "start";
    }

    @Override
    public void run(Bench bench) throws Exception {
        try (Database database = new Database(MySqlServer.V8_4)) {
            database.mysql()
                    .execute(
                            "CREATE DATABASE bench",
                            "CREATE TABLE bench.one (id INT PRIMARY KEY, name TEXT, location POINT SRID 4326)",
                            "INSERT INTO bench.one VALUES (1, 'Suva', ST_SRID(POINT(178.44, -18.14), 4326))");
            String job = database.job("one", "", "Console {}");
            Map<String, Callable<Double>> launches = new LinkedHashMap<>();
            for (Map.Entry<String, UnaryOperator<ProcessBuilder>> build :
                    Launcher.builds().entrySet()) {
                Path used = bench.newFolder();
                ProcessBuilder again = build.getValue().apply(Launcher.run(job, used, "--until-caught-up"));
                again.environment().put("RHUMB_CLASS_CACHE_WAIT", "1");
                Launcher.seconds(again, used);
                launches.put(
                        build.getKey() + ", to the first row",
                        () -> secondsUntil(
                                "Suva",
                                build.getValue().apply(Launcher.run(job, bench.newFolder(), "--until-caught-up"))));
                launches.put(build.getKey() + ", a run with nothing to do", () -> Launcher.seconds(again, used));
            }
            launches.put(
                    "Rhumb, to the first row with no archive of classes",
                    () -> secondsUntil(
                            "Suva", withoutArchive(Launcher.run(job, bench.newFolder(), "--until-caught-up"))));
            launches.put("Rhumb, `--help`", () -> secondsUntil("Exit codes", Launcher.command("--help")));
            Map<String, List<Double>> times = bench.takeTurns(launches);
            Report.heading("From the launch", "Seconds");
            times.forEach((name, runs) ->
                    Report.row(name, Spread.of(runs, seconds -> seconds).text(2)));
        }
    }

    private static ProcessBuilder withoutArchive(ProcessBuilder command) {
        command.environment().put("RHUMB_CLASS_CACHE", "off");
        return command;
    }

    private static double secondsUntil(String text, ProcessBuilder command) throws IOException, InterruptedException {
        long launched = System.nanoTime();
        long seen = 0;
        Process process = command.redirectErrorStream(true).start();
        StringBuilder output = new StringBuilder();
        try (BufferedReader lines = process.inputReader(UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                seen = line.contains(text) ? System.nanoTime() : seen;
                output.append(line).append('\n');
            }
        }
        if (process.waitFor() != 0 || seen == 0) {
            throw new IllegalStateException("a wrong result: " + output);
        }
        return (seen - launched) / 1e9;
    }
}
