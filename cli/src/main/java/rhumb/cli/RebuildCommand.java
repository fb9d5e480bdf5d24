package rhumb.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import rhumb.engine.plan.TableChoice;
import rhumb.engine.rebuild.Rebuild;
import rhumb.engine.service.RunOptions;

@Command(
        name = "rebuild",
        description =
                "Fills a new index while the old one serves, verifies it, swaps the alias and goes on streaming. Leave the job running: it is taken over at the swap.",
        footer = "%nExample:%n  rhumb rebuild cities.conf --until-caught-up")
final class RebuildCommand extends JobCommand implements Subcommand {

    @Option(
            names = "--table",
            paramLabel = "TABLE",
            description = "Only this table's index. It may be given several times.")
    private List<String> tables = new ArrayList<>();

    @Option(names = "--until-caught-up", description = "End once the job has caught up after the swap.")
    private boolean untilCaughtUp;

    @Option(
            names = "--from-scratch",
            description = "Discard what an interrupted rebuild has filled, and do not resume it.")
    private boolean fromScratch;

    @Option(names = "--allow-shrink", description = "Swap even if an index loses more than a tenth of its documents.")
    private boolean allowShrink;

    @Option(
            names = "--delete-old",
            description = "Keep no copy of an old index that has to give its name to the alias.")
    private boolean deleteOld;

    @Option(
            names = "--leave-others",
            description = "Swap even if others wrote to the old index. Their documents stay there.")
    private boolean leaveOthers;

    @Option(names = "--metrics", paramLabel = "[HOST:]PORT", description = "As for rhumb run, from the swap on.")
    private @Nullable String metrics;

    @Override
    public int run(Terminal terminal, Messages messages) {
        Rebuild.Consents consents = new Rebuild.Consents(allowShrink, leaveOthers, deleteOld);
        RunOptions options = new RunOptions(untilCaughtUp, fromScratch, Optional.empty(), Optional.ofNullable(metrics));
        RunConsole console = new RunConsole(terminal, messages);
        return console.reportRebuild(
                job(terminal.environment()).rebuild(new TableChoice(tables), options, consents, console));
    }
}
