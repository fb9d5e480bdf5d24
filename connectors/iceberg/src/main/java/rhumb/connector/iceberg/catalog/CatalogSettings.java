package rhumb.connector.iceberg.catalog;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.CatalogProperties;
import rhumb.core.event.Values;
import rhumb.spi.error.JobException;
import rhumb.spi.error.Spelling;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionType;
import rhumb.spi.option.Options;
import rhumb.spi.storage.Storage;

/**
 * How a catalog is reached. The properties may hold secrets.
 *
 * @param location a REST catalog's URI, or a warehouse's absolute path, which may be on S3
 */
public record CatalogSettings(String name, Kind kind, String location, Map<String, String> properties)
        implements Serializable {
    public enum Kind {
        LOCAL,
        REST
    }

    public static final Option<String> NAME = Option.of(
                    "catalog_name", OptionType.TEXT, "The catalog's name in the plan and in Iceberg's log messages.")
            .withDefault("Iceberg");

    public static final Option<Map<String, String>> CONFIG = Option.of(
                    "iceberg.catalog.config",
                    OptionType.PROPERTIES,
                    "`type` is `hadoop`, for the local or `s3://` folder `warehouse`, or `rest`, for the catalog at `uri`, whose"
                            + " client gets the other settings. By default the folder `warehouse` in the working directory.")
            .secret();

    public CatalogSettings {
        properties = Map.copyOf(properties);
    }

    public static CatalogSettings local(Path folder) {
        return new CatalogSettings(
                requireNonNull(NAME.defaultValue()),
                Kind.LOCAL,
                folder.toAbsolutePath().normalize().toString(),
                Map.of());
    }

    public static CatalogSettings of(Options options) {
        Map<String, String> config = new HashMap<>(options.find(CONFIG).orElse(Map.of()));
        String type = Objects.requireNonNullElse(config.remove("type"), config.containsKey("uri") ? "rest" : "hadoop");
        return switch (type.strip().toLowerCase(Locale.ROOT)) {
            case "hadoop" -> new CatalogSettings(options.get(NAME), Kind.LOCAL, folder(options, config), Map.of());
            case "rest" -> new CatalogSettings(options.get(NAME), Kind.REST, uri(options, config), config);
            default ->
                throw options.refusal(
                        CONFIG,
                        "there is no Iceberg catalog of type " + Values.describe(type) + " in Rhumb."
                                + "\n  Use type = hadoop for a local folder, or type = rest with a uri.");
        };
    }

    /** What saved state depends on. */
    public Map<String, String> identity() {
        String warehouse = properties.get(CatalogProperties.WAREHOUSE_LOCATION);
        return Map.of("the Iceberg catalog", warehouse == null ? location : warehouse + " at " + location);
    }

    /** Refuses a local warehouse in which no table could be made. */
    public void requireWritable() {
        if (kind == Kind.LOCAL) {
            Path nearest = Storage.path(location);
            while (!Files.exists(nearest) && nearest.getParent() != null) {
                nearest = nearest.getParent();
            }
            if (!Files.isDirectory(nearest) || !Files.isWritable(nearest)) {
                throw new JobException("cannot write to " + this + ": " + nearest
                        + " is not a folder that you may write to." + "\n  Name another warehouse.");
            }
        }
    }

    @Override
    public String toString() {
        return (kind == Kind.LOCAL ? "the warehouse " : "the Iceberg catalog at ") + location;
    }

    private static String folder(Options options, Map<String, String> config) {
        String folder = Objects.requireNonNullElse(config.remove(CatalogProperties.WAREHOUSE_LOCATION), "warehouse");
        if (!config.isEmpty()) {
            String first = Collections.min(config.keySet());
            throw options.refusal(
                    CONFIG,
                    "a local Iceberg warehouse has no setting \"" + first + "\"."
                            + Spelling.didYouMean(first, List.of("type", "warehouse"))
                            + "\n  It takes type and warehouse; the others are for type = rest.");
        }
        if (folder.isBlank() || !LocalFileIO.reaches(folder)) {
            throw options.refusal(
                    CONFIG,
                    "the warehouse of an Iceberg catalog of type hadoop must be a local folder or s3://BUCKET/PATH."
                            + "\n  Give a path, or reach other storage through type = rest.");
        }
        return local(LocalFileIO.path(folder)).location();
    }

    private static String uri(Options options, Map<String, String> config) {
        String remedy = "an Iceberg catalog of type rest needs a uri such as \"https://host:8181\", with no user in it."
                + "\n  A secret goes in token or credential.";
        try {
            URI uri = new URI(config.getOrDefault(CatalogProperties.URI, ""));
            boolean web = "http".equalsIgnoreCase(uri.getScheme()) || "https".equalsIgnoreCase(uri.getScheme());
            if (!web || uri.getAuthority() == null || uri.getAuthority().contains("@") || uri.getQuery() != null) {
                throw options.refusal(CONFIG, remedy);
            }
            return uri.toString();
        } catch (URISyntaxException e) {
            throw options.refusal(CONFIG, remedy);
        }
    }
}
