package rhumb.connector.postgres.cdc.slot;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import rhumb.spi.StepFolder;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Options;

/**
 * What one source of one job calls its slot and its publication.
 *
 * <p>The step's note holds the tag, the job's slot and the publication, a line each.
 *
 * @param tag stands for the source, and is the default of both names
 * @param jobSlot the slot of the job itself. A rebuild's fill has another beside it, and shares the publication.
 */
public record SlotNames(String tag, String jobSlot, String publication, boolean ofFill) implements Serializable {
    private static final String FILL = "_rebuild";
    private static final int LONGEST_NAME = 63;
    private static final String NOTE = "replication slot";

    public static final Option<String> SLOT = Option.of(
            "slot.name",
            name(
                    "up to 55 lower-case letters, digits and underscores",
                    text -> text.matches("[a-z0-9_]+") && text.length() + FILL.length() <= LONGEST_NAME),
            "The job's replication slot. By default its name is made from the job.");
    public static final Option<String> PUBLICATION = Option.of(
            "publication.name",
            name("a name of up to 63 bytes", text -> !text.isEmpty() && text.getBytes(UTF_8).length <= LONGEST_NAME),
            "A publication that exists is used as it is. Otherwise Rhumb makes it, by default under a name made from the job.");

    private static OptionType<String> name(String description, Predicate<String> valid) {
        return OptionType.TEXT
                .describedAs(description)
                .map(text -> Optional.of(text).filter(valid).orElseThrow(IllegalArgumentException::new));
    }

    public static SlotNames of(Options options, StepFolder step) {
        String tag = "rhumb_"
                + HexFormat.of()
                        .toHexDigits(UUID.nameUUIDFromBytes(step.owner().getBytes(UTF_8))
                                .getMostSignificantBits());
        return new SlotNames(
                tag, options.find(SLOT).orElse(tag), options.find(PUBLICATION).orElse(tag), step.ofFill());
    }

    /** Those under which the folder's source has made a slot, if it has. */
    static Optional<SlotNames> notedIn(StepFolder folder) {
        return folder.read(NOTE)
                .map(note -> note.split("\n", 3))
                .map(parts -> new SlotNames(parts[0], parts[1], parts[2], folder.ofFill()));
    }

    void noteIn(StepFolder folder) {
        folder.write(NOTE, String.join("\n", tag, jobSlot, publication));
    }

    public String slot() {
        return ofFill ? fillSlot() : jobSlot;
    }

    String fillSlot() {
        return jobSlot + FILL;
    }
}
