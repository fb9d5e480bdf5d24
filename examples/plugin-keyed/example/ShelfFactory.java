package example;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import rhumb.core.event.Row;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.type.RefusedValueException;
import rhumb.core.type.SqlType;
import rhumb.spi.Changes;
import rhumb.spi.SaveModes;
import rhumb.spi.SinkTableFactoryContext;
import rhumb.spi.TableSink;
import rhumb.spi.TableSinkFactory;
import rhumb.spi.keyed.KeyedSink;
import rhumb.spi.keyed.KeyedStore;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;

/** A keyed sink that keeps each row as a file of properties. */
public final class ShelfFactory implements TableSinkFactory {
    private static final Option<String> PATH =
            Option.of("path", OptionType.TEXT, "The folder for a table's rows.").required();
    private static final Map<SqlType, Function<String, Object>> PARSERS =
            Map.of(SqlType.STRING, text -> text, SqlType.INT, Integer::valueOf, SqlType.BIGINT, Long::valueOf);

    @Override
    public String name() {
        return "Shelf";
    }

    @Override
    public String summary() {
        return "Keeps each row as a file.";
    }

    @Override
    public OptionSet options() {
        return OptionSet.of(PATH).plus(SaveModes.OPTIONS);
    }

    @Override
    public Changes acceptedChanges() {
        return KeyedSink.CHANGES;
    }

    @Override
    public boolean accepts(SqlType type) {
        return PARSERS.containsKey(type);
    }

    @Override
    public TableSink createSink(SinkTableFactoryContext context) {
        return new KeyedSink(context, (options, table) -> new Shelf(Path.of(options.get(PATH)), table));
    }

    private record Shelf(Path folder, CatalogTable table) implements KeyedStore {
        @Override
        public String describe() {
            return "shelf \"" + folder + "\"";
        }

        @Override
        public boolean exists() {
            return Files.isDirectory(folder);
        }

        @Override
        public void create() throws IOException {
            Files.createDirectories(folder);
        }

        @Override
        public void drop() throws IOException {
            try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.{row,draft}")) {
                for (Path file : files) {
                    Files.delete(file);
                }
            }
            Files.delete(folder);
        }

        @Override
        public void check(Row row) {
            for (int i = 0; i < row.size(); i++) {
                if (row.get(i) instanceof String text && text.length() > 10_000) {
                    throw new RefusedValueException("a shelf takes at most 10,000 characters")
                            .inColumn(table.columnNames().get(i));
                }
            }
        }

        @Override
        public void put(Row row) throws IOException {
            Properties values = new Properties();
            for (int i = 0; i < row.size(); i++) {
                if (row.get(i) != null) {
                    values.setProperty(table.columnNames().get(i), row.get(i).toString());
                }
            }
            Path draft = folder.resolve(UUID.randomUUID() + ".draft");
            try (Writer out = Files.newBufferedWriter(draft, UTF_8)) {
                values.store(out, null);
            }
            Files.move(draft, fileOf(row), StandardCopyOption.ATOMIC_MOVE);
        }

        @Override
        public void delete(Row row) throws IOException {
            Files.deleteIfExists(fileOf(row));
        }

        @Override
        public void scan(Consumer<Row> rows) throws IOException {
            try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.row")) {
                for (Path file : files) {
                    Properties values = new Properties();
                    try (Reader in = Files.newBufferedReader(file, UTF_8)) {
                        values.load(in);
                    } catch (NoSuchFileException e) {
                        continue; // A running job has just deleted it.
                    }
                    Object[] row = table.columns().stream().map(column -> parse(values, column)).toArray();
                    rows.accept(Row.insert(table, 0, row));
                }
            }
        }

        private Path fileOf(Row row) {
            StringBuilder key = new StringBuilder();
            for (int index : table.indexesOf(table.primaryKeyColumns())) {
                String part = String.valueOf(row.get(index));
                key.append(part.length()).append(':').append(part);
            }
            return folder.resolve(UUID.nameUUIDFromBytes(key.toString().getBytes(UTF_8)) + ".row");
        }

        private static Object parse(Properties values, Column column) {
            String text = values.getProperty(column.name());
            return text == null ? null : PARSERS.get(column.type().sqlType()).apply(text);
        }
    }
}
