package rhumb.cli.demo;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import rhumb.servers.CondaPackage;
import rhumb.servers.Loopback;
import rhumb.servers.MySqlServer;
import rhumb.servers.SqlScript;

record MySqlDemo(MySqlServer server) implements DemoDatabase {
    static final Dialect DIALECT =
            new Dialect("MySQL", "mysql>", "MySQL-CDC", "world.", "ST_SRID(POINT(%s, %s), 4326)", "ST_Distance_Sphere");

    @Override
    public Connection loadWorld() throws SQLException {
        server.run(SqlScript.world());
        Connection connection = server.connect();
        connection.setCatalog("world");
        return connection;
    }

    @Override
    public String url() {
        return server.url() + "world";
    }

    @Override
    public List<String> syncUser(String password) {
        return List.of(
                "CREATE USER sync IDENTIFIED BY '" + password + "'",
                "GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO sync");
    }

    @Override
    public String client() {
        Path home = new CondaPackage("mysql-client", MySqlServer.V8_4, CondaPackage.Dependencies.INSTALLED).install();
        return DemoDatabase.shellWord(home.resolve("bin/mysql"))
                + " --no-defaults --default-character-set=utf8mb4 -t -h " + Loopback.HOST + " -P " + server.port()
                + " -u root world";
    }

    @Override
    public String account() {
        return "user root, no password";
    }
}
