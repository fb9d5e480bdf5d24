package rhumb.cli.console;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rhumb.engine.jobfile.JobFile;
import rhumb.engine.jobfile.Variables;
import rhumb.engine.plan.Outline;
import rhumb.engine.service.JobService;
import rhumb.engine.status.StatusReader;
import rhumb.spi.error.Faults;
import rhumb.spi.error.JobException;
import rhumb.spi.error.UserLog;
import rhumb.spi.storage.Storage;

/** Finds the job files and the state folders under a folder, and tells which belong together. For one thread. */
public final class JobFolder {
    private static final int DEPTH = 6;
    private static final int JSON_HEAD_BYTES = 64 << 10;
    private static final Pattern HOCON = Pattern.compile("(?i)[^.].*\\.(conf|config|hocon)");
    private static final Pattern JSON = Pattern.compile("(?i)[^.].*\\.json");
    private static final Pattern PASSED_OVER = Pattern.compile("(?!\\.rhumb$)\\..*|node_modules");
    private static final Path DEFAULT_STATES = Path.of(".rhumb");

    /** A job with one of its state folders. A file that has not run lacks the one, and a run whose file is not here the other. */
    record Found(
            String name, @Nullable Described file, @Nullable Path state) {}

    record Described(Path path, Outline outline) {}

    private record Version(Path file, long size, long changedMillis) {}

    private final Path root;
    private final List<Path> givenStates;
    private final Variables variables;
    private Map<Version, Optional<Described>> described = Map.of();

    public JobFolder(Path folder, List<Path> states, Variables variables) {
        if (!Files.isDirectory(folder) || !Files.isReadable(folder)) {
            throw new JobException("cannot show the jobs under " + folder + ": it is no folder that can be read."
                    + "\n  Give the folder that holds the job files.");
        }
        root = placeOf(folder);
        givenStates = states.stream().map(JobFolder::placeOf).toList();
        this.variables = variables;
        givenStates.forEach(JobService::statusIn);
    }

    Path root() {
        return root;
    }

    JobService serviceOf(Path file, @Nullable Path state) {
        return new JobService(file, variables, Optional.ofNullable(state));
    }

    /** The path as the page shows it. */
    String shown(Path path) {
        return (Storage.isLocal(path) && path.startsWith(root) && !path.equals(root) ? root.relativize(path) : path)
                .toString();
    }

    List<Found> scan() {
        Walk walk = new Walk();
        walk.under(root);
        givenStates.forEach(walk::addState);
        Set<Path> wanted = Set.copyOf(walk.states.keySet());
        // A job of this folder may have been started from the one that the console was started in.
        Path defaults = placeOf(DEFAULT_STATES);
        if (!defaults.startsWith(root)) {
            walk.under(defaults);
        }
        described = walk.files;
        List<Described> files =
                described.values().stream().flatMap(Optional::stream).toList();
        List<Described> unpaired = new ArrayList<>(files);
        List<Found> found = new ArrayList<>();
        walk.states.forEach((state, job) -> {
            String name = job.orElse(String.valueOf(state.getFileName()));
            Optional<Described> file = fileOf(name, state, files);
            file.ifPresent(unpaired::remove);
            if (file.isPresent() || (wanted.contains(state) && (job.isPresent() || givenStates.contains(state)))) {
                found.add(new Found(name, file.orElse(null), state));
            }
        });
        unpaired.stream()
                .sorted(Comparator.comparing(Described::path))
                .forEach(file -> found.add(new Found(file.outline().name(), file, null)));
        found.sort(Comparator.comparing(Found::name, String.CASE_INSENSITIVE_ORDER));
        return found;
    }

    /** Of the files whose job has that name, the one that is nearer to the state than any other. */
    private static Optional<Described> fileOf(String name, Path state, List<Described> files) {
        TreeMap<Integer, List<Described>> byDistance = new TreeMap<>();
        files.stream()
                .filter(file -> file.outline().name().equals(name))
                .forEach(file -> byDistance
                        .computeIfAbsent(distance(state, file.path()), steps -> new ArrayList<>())
                        .add(file));
        return Optional.ofNullable(byDistance.firstEntry())
                .filter(nearest -> nearest.getValue().size() == 1)
                .map(nearest -> nearest.getValue().get(0));
    }

    private static int distance(Path state, Path file) {
        return Storage.isLocal(state) ? state.relativize(file).getNameCount() : 0;
    }

    private static Path placeOf(Path path) {
        try {
            return Storage.isLocal(path) ? path.toRealPath() : path;
        } catch (IOException absent) {
            return path.toAbsolutePath().normalize();
        }
    }

    private Optional<Described> describe(Path file) {
        if (JSON.matcher(file.getFileName().toString()).matches() && !mentionsSteps(file)) {
            return Optional.empty();
        }
        // A run warns of ignored options, and the console need not repeat it.
        try (UserLog.Scope quiet = UserLog.sendTo(UserLog.Listener.LOGGER)) {
            return Optional.of(new Described(file, serviceOf(file, null).outline()));
        } catch (JobException e) {
            return Optional.of(
                    new Described(file, new Outline(JobFile.baseName(file), List.of(), List.of(e.getMessage()))));
        }
    }

    /** Most JSON files are data. */
    private static boolean mentionsSteps(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            // Without its zeros, UTF-16 spells these words as ASCII does.
            String head = new String(in.readNBytes(JSON_HEAD_BYTES), ISO_8859_1).replace("\0", "");
            return head.contains("\"source\"") && head.contains("\"sink\"");
        } catch (IOException unreadable) {
            return false;
        }
    }

    private final class Walk extends SimpleFileVisitor<Path> {
        private final Map<Version, Optional<Described>> files = new HashMap<>();

        /** Each with its job's name, where its status can be read. */
        private final Map<Path, Optional<String>> states = new TreeMap<>(Comparator.comparing(Path::toString));

        void under(Path folder) {
            try {
                Files.walkFileTree(folder, Set.of(), DEPTH, this);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        Optional<String> addState(Path folder) {
            return states.computeIfAbsent(
                    folder,
                    state -> new Faults()
                            .attempt(() -> JobService.statusIn(state).job()));
        }

        @Override
        public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            boolean isState = Files.exists(folder.resolve(StatusReader.FILE))
                    && addState(folder).isPresent();
            boolean passesOver = !folder.equals(root)
                    && (isState
                            || PASSED_OVER
                                    .matcher(String.valueOf(folder.getFileName()))
                                    .matches());
            return passesOver ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
        }

        @Override
        public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            String name = String.valueOf(file.getFileName());
            if ((HOCON.matcher(name).matches() || JSON.matcher(name).matches()) && Files.isRegularFile(file)) {
                // The attributes would be those of a link, and not of its file.
                Version version =
                        new Version(file, file.toFile().length(), file.toFile().lastModified());
                files.put(version, Optional.ofNullable(described.get(version)).orElseGet(() -> describe(file)));
            }
            return FileVisitResult.CONTINUE;
        }

        /** A job's files come and go while they are listed, and another user's may be closed. */
        @Override
        public FileVisitResult visitFileFailed(Path file, IOException unreadable) {
            return FileVisitResult.CONTINUE;
        }

        @Override
        public FileVisitResult postVisitDirectory(Path folder, @Nullable IOException gone) {
            return FileVisitResult.CONTINUE;
        }
    }
}
