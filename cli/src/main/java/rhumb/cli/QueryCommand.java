package rhumb.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rhumb.cli.query.ResultFormat;
import rhumb.cli.query.ResultPrinter;
import rhumb.spi.storage.Storage;
import rhumb.sql.query.QuerySession;
import rhumb.sql.query.Skipping;

@Command(
        name = "query",
        description = "Runs SQL over literals, files and the tables of a warehouse.",
        footer = "%nExamples:%n  rhumb query \"SELECT ST_Extent(geometry) FROM 'roads.parquet'\"%n"
                + "  rhumb query --warehouse lake \"CREATE TABLE roads AS SELECT * FROM 'roads.csv'\"")
final class QueryCommand implements Subcommand {
    @Parameters(paramLabel = "SQL", description = "One statement, or several with semicolons between them.")
    private String sql = "";

    @Option(
            names = "--format",
            paramLabel = "table|csv|json",
            converter = ResultFormat.Reader.class,
            description = "How rows are printed; json is one object a line. Default: table.")
    private ResultFormat format = ResultFormat.TABLE;

    @Option(
            names = "--warehouse",
            paramLabel = "DIR",
            description = "The folder of the Iceberg tables to read and write, which may be s3://BUCKET/PATH.")
    private @Nullable String warehouse;

    @Option(names = "--no-skipping", description = "Read every file and row group, whatever its statistics say.")
    private boolean noSkipping;

    @Override
    public int run(Terminal terminal, Messages messages) {
        try (QuerySession session = new QuerySession(
                warehouse == null ? null : Storage.path(warehouse), noSkipping ? Skipping.OFF : Skipping.ON)) {
            ResultPrinter printer = new ResultPrinter(format, terminal.out(), messages::print);
            try {
                session.run(sql, printer);
                return ExitCode.DONE;
            } catch (RuntimeException e) {
                messages.error(e);
                return session.hasBegun() || printer.hasTakenRows() ? ExitCode.FAILED : ExitCode.REFUSED;
            }
        }
    }
}
