package rhumb.engine.run;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;

/** Rhumb's own class path, less what a Flink cluster has itself. */
public final class JobJars {
    private static final Pattern IN_FLINK =
            Pattern.compile("(flink-(?!connector-)|flink-connector-(base|datagen)|frocksdbjni|slf4j-|kryo-).*\\.jar");

    private JobJars() {}

    /** The jars and folders of this process's class path. */
    public static List<Path> classPath() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(name -> !name.isEmpty())
                .map(name -> Path.of(name).toAbsolutePath())
                .toList();
    }

    /** The jars to send with a job. A folder of classes is packed into one under the scratch folder. */
    static List<Path> list(Path scratch) throws IOException {
        List<Path> jars = new ArrayList<>();
        for (Path entry : classPath()) {
            if (Files.isDirectory(entry)) {
                jars.add(pack(entry, scratch.resolve("classes-" + jars.size() + ".jar")));
            } else if (Files.isRegularFile(entry)
                    && !IN_FLINK.matcher(entry.getFileName().toString()).matches()) {
                jars.add(entry);
            }
        }
        return jars;
    }

    /** Writes one jar for {@code flink run}, which unpacks the jars under its {@code lib}. */
    public static void write(Path file, String mainClass, Path scratch) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, mainClass);
        try (JarOutputStream out =
                new JarOutputStream(new BufferedOutputStream(Files.newOutputStream(file)), manifest)) {
            out.setLevel(Deflater.NO_COMPRESSION);
            for (Path jar : list(scratch)) {
                add("lib/" + jar.getFileName(), jar, out);
            }
        }
    }

    private static Path pack(Path classes, Path jar) throws IOException {
        try (JarOutputStream out =
                        new JarOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)), new Manifest());
                Stream<Path> files = Files.walk(classes)) {
            for (Path file : files.filter(Files::isRegularFile)
                    .filter(file -> !file.endsWith("MANIFEST.MF"))
                    .toList()) {
                add(classes.relativize(file).toString().replace(File.separatorChar, '/'), file, out);
            }
        }
        return jar;
    }

    private static void add(String name, Path file, JarOutputStream out) throws IOException {
        out.putNextEntry(new ZipEntry(name));
        Files.copy(file, out);
    }
}
