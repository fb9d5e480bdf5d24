package rhumb.cli.demo;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import rhumb.servers.Server;

/** A database server that the demo has started, and what its story does differently there. */
sealed interface DemoDatabase extends AutoCloseable permits MySqlDemo, PostgresDemo {
    Server server();

    /** Makes the database {@code world}, and returns a connection to it that may do anything. */
    Connection loadWorld() throws SQLException;

    /** That of the database {@code world}. */
    String url();

    /** They make the user {@code sync}, with no more privileges than Rhumb needs. */
    List<String> syncUser(String password);

    /** A shell command that runs the SQL on its standard input. The client is installed if need be. */
    String client();

    static String shellWord(Path program) {
        return "'" + program.toString().replace("'", "'\\''") + "'";
    }

    /** How a person gets in. */
    String account();

    @Override
    default void close() {
        server().close();
    }
}
