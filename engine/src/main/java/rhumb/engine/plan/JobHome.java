package rhumb.engine.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.UUID;
import java.util.regex.Pattern;
import rhumb.spi.StepFolder;
import rhumb.spi.error.JobException;
import rhumb.spi.storage.Storage;

/**
 * Where a job keeps its state, and the name by which its targets know it.
 *
 * @param owner differs between any two jobs, and outlasts a start from scratch, a rebuild and a move of the folder
 * @param ofFill whether the folder is that of a rebuild's fill
 */
public record JobHome(Path folder, String owner, boolean ofFill) {
    public static final String STEPS = "steps";
    public static final String OWNER = "owner";

    private static final String LASTING = "written";
    private static final Path HOST_NAME = Path.of("/proc/sys/kernel/hostname");

    /** A folder that has no owner yet gets one from its place, so a job whose state was deleted still knows its rows. */
    public static JobHome at(Path folder) {
        try {
            Path noted = folder.resolve(OWNER);
            if (Files.exists(noted)) {
                return new JobHome(folder, Files.readString(noted).strip(), false);
            }
            String host = Storage.isLocal(folder) && Files.exists(HOST_NAME) ? Files.readString(HOST_NAME) : "";
            byte[] place = (host + folder.toAbsolutePath().normalize()).getBytes(UTF_8);
            return new JobHome(folder, UUID.nameUUIDFromBytes(place).toString(), false);
        } catch (IOException e) {
            throw new JobException(
                    "cannot read " + folder.resolve(OWNER) + ": " + e.getMessage()
                            + ".\n  Mend the state folder, or choose another with --state.",
                    e);
        }
    }

    /** {@code .rhumb/<job name>}, with the characters that would make the name a path escaped. */
    public static Path defaultFolder(String jobName) {
        return Path.of(
                ".rhumb",
                Pattern.compile("[/\\\\%\\p{Cntrl}]|^\\.")
                        .matcher(jobName)
                        .replaceAll(match -> "%"
                                + HexFormat.of()
                                        .toHexDigits((byte) match.group().charAt(0))));
    }

    public StepFolder of(Step step) {
        String name = URLEncoder.encode(step.id(), UTF_8);
        return new StepFolder(
                folder.resolve(STEPS).resolve(name),
                folder.resolve(LASTING).resolve(name),
                owner + " " + step.id(),
                ofFill);
    }
}
