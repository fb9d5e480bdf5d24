package rhumb.cli.demo;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import rhumb.servers.Loopback;
import rhumb.servers.PostgresServer;
import rhumb.servers.SqlScript;

record PostgresDemo(PostgresServer server) implements DemoDatabase {
    static final Dialect DIALECT = new Dialect(
            "PostGIS", "world=#", "Postgres-CDC", "world.public.", "ST_Point(%s, %s, 4326)", "ST_DistanceSphere");

    /** The borders are drawn across the antimeridian, so they are geography. The cities show the other type. */
    @Override
    public Connection loadWorld() throws SQLException {
        try (Connection connection = server.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE DATABASE world TEMPLATE " + PostgresServer.POSTGIS_TEMPLATE);
        }
        SqlScript.postgisWorld("geography", "geometry").run(url(), PostgresServer.USER, server.password());
        return DriverManager.getConnection(url(), PostgresServer.USER, server.password());
    }

    @Override
    public String url() {
        return server.url("world");
    }

    @Override
    public List<String> syncUser(String password) {
        return List.of(
                "CREATE ROLE sync LOGIN REPLICATION PASSWORD '" + password + "'",
                "GRANT CREATE ON DATABASE world TO sync",
                "ALTER TABLE cities OWNER TO sync",
                "ALTER TABLE countries OWNER TO sync");
    }

    @Override
    public String client() {
        Path home = PostgresServer.distribution(PostgresServer.Version.V18).install();
        return "PGPASSWORD=" + server.password() + " " + DemoDatabase.shellWord(home.resolve("bin/psql")) + " -h "
                + Loopback.HOST + " -p " + server.port() + " -U " + PostgresServer.USER + " world";
    }

    @Override
    public String account() {
        return "user " + PostgresServer.USER + ", with the password in demo.sh";
    }
}
