package rhumb.connector.elasticsearch.write;

import java.util.ArrayList;
import java.util.List;
import rhumb.connector.elasticsearch.plan.Destination;
import rhumb.connector.elasticsearch.plan.SinkOptions;
import rhumb.core.event.SchemaChange;
import rhumb.core.table.CatalogTable;
import rhumb.spi.error.Faults;
import rhumb.spi.error.JobException;
import rhumb.spi.option.Option;

/** Stops a job before a renamed column is written without what the options say of it under its old name. */
final class RenamedColumns {
    private RenamedColumns() {}

    /** The destination is that of the change's new schema. */
    static void check(Destination destination, CatalogTable planned, SchemaChange change) {
        Faults faults = new Faults();
        for (Option<?> option : List.of(SinkOptions.EMBED_JSON, SinkOptions.MAPPINGS)) {
            change.renamedColumns().forEach((from, to) -> {
                // With neither name in the plan it has been renamed once more, and no option could name it so.
                if (destination.names(option, from)
                        && !destination.names(option, to)
                        && (has(planned, from) || has(planned, to))) {
                    faults.add(stop(destination, option, "Column \"" + from + "\" was renamed to \"" + to + "\""));
                }
            });
            // A swap of tables tells no renames, nor does a document.
            // A plan that has the new columns was made with the options in view.
            List<String> arrived = namesOnlyIn(change.table(), change.previous());
            arrived.removeIf(
                    name -> has(planned, name) || change.renamedColumns().containsValue(name));
            for (String gone : namesOnlyIn(change.previous(), change.table())) {
                if (destination.names(option, gone)
                        && !change.renamedColumns().containsKey(gone)
                        && !arrived.isEmpty()) {
                    faults.add(stop(destination, option, "Column \"" + gone + "\" has given way to " + arrived));
                }
            }
        }
        faults.throwIfAny();
    }

    private static JobException stop(Destination destination, Option<?> option, String event) {
        return destination
                .options()
                .refusal(
                        option,
                        destination.cannotWrite() + "\n  " + event + ", and " + option.name()
                                + " has only the old name.\n  Put the new name in " + option.name()
                                + ", take the old one out if no table has it, and run the same command again.");
    }

    private static List<String> namesOnlyIn(CatalogTable table, CatalogTable other) {
        List<String> names = new ArrayList<>(table.paths());
        names.removeAll(other.paths());
        return names;
    }

    private static boolean has(CatalogTable table, String column) {
        return table.paths().contains(column);
    }
}
