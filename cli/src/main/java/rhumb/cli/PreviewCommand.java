package rhumb.cli;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import rhumb.cli.preview.Preview;
import rhumb.engine.jobfile.JobFile;
import rhumb.engine.service.JobService;
import rhumb.spi.error.Figures;
import rhumb.spi.error.JobException;

@Command(
        name = "preview",
        description =
                "Writes a page that shows a job's first rows on a map and in a table, and marks those that it would refuse.",
        footer = "%nExample:%n  rhumb preview cities.conf --rows 5000 -o cities.html")
final class PreviewCommand extends JobCommand implements Subcommand {
    private static final int MOST_ROWS = 10_000;

    @Option(
            names = "--rows",
            paramLabel = "N",
            defaultValue = "1000",
            description = "How many rows to read of each table, up to " + MOST_ROWS + ". Default: ${DEFAULT-VALUE}")
    private int rows;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "The page. Default: the job file's name, ending in .html")
    private @Nullable Path output;

    @Option(names = "--force", description = "Replace the file even if it is not an earlier preview.")
    private boolean force;

    @Override
    public int run(Terminal terminal, Messages messages) {
        if (rows < 1 || rows > MOST_ROWS) {
            throw new JobException("--rows must be from 1 to " + MOST_ROWS + ", not " + rows
                    + ".\n  To judge every row, use rhumb check --data.");
        }
        JobService job = job(terminal.environment());
        OutputFile file = new OutputFile(output != null ? output : Path.of(JobFile.baseName(job.file()) + ".html"));
        if (!force && !file.startsWith(Preview.START)) {
            file.requireAbsent();
        }
        Preview preview = new Preview(job, rows);
        file.replace(preview.html());
        messages.print(
                "Wrote " + Figures.rows(preview.rows()) + ", of which " + preview.refused() + " would be refused.");
        terminal.out().println(file.path());
        return ExitCode.DONE;
    }
}
