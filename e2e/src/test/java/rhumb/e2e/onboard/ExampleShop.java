package rhumb.e2e.onboard;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import rhumb.servers.SqlScript;
import rhumb.testing.MySqlClient;
import rhumb.testing.TestServers;

/** The examples' shop, in a database of its own. */
public final class ExampleShop {
    private ExampleShop() {}

    public static MySqlClient create() {
        MySqlClient database = TestServers.mysql().newDatabase();
        database.run(new SqlScript("shop.sql", example("shop.sql").replaceAll("(CREATE DATABASE|USE) shop;", "")));
        return database;
    }

    static String example(String name) {
        try {
            return Files.readString(Path.of(System.getProperty("rhumb.checkout"), "examples", name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
