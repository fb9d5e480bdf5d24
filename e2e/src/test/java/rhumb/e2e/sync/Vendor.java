package rhumb.e2e.sync;

import java.util.List;
import java.util.Random;
import rhumb.core.table.TableId;
import rhumb.e2e.Rhumb;
import rhumb.servers.MySqlServer;
import rhumb.servers.PostgresServer;
import rhumb.servers.Server;
import rhumb.testing.MySqlClient;
import rhumb.testing.PostgresClient;
import rhumb.testing.SqlClient;
import rhumb.testing.TestServers;
import rhumb.testing.cdc.MySqlScene;

/** What the two databases spell differently. A table of either has its database's defaults, the replica identity among them. */
enum Vendor {
    MYSQL("POINT SRID 4326", "ST_SRID(POINT(RAND() * 358 - 179, RAND() * 178 - 89), 4326)", "ST_SRID(location, 0)") {
        @Override
        Server startServer() {
            return MySqlServer.start();
        }

        @Override
        SqlClient newDatabase(Server server) {
            return MySqlClient.of((MySqlServer) server).newDatabase();
        }

        @Override
        String source(SqlClient database, String options) {
            MySqlClient mysql = (MySqlClient) database;
            return "MySQL-CDC { %s, database-names = [%s], %s }"
                    .formatted(Rhumb.connection(mysql.newSyncUser()), mysql.databaseName(), options);
        }

        @Override
        void release(SqlClient database) {}

        @Override
        String numbers(int count) {
            return MySqlScene.numbers(count);
        }

        @Override
        String analyze(String table) {
            return "ANALYZE TABLE " + table;
        }

        @Override
        String skippingConflicts(String statement) {
            return statement.replaceFirst(" ", " IGNORE ");
        }

        @Override
        String replace(String table, int id) {
            return "REPLACE INTO " + table + " VALUES (" + id + ")";
        }

        @Override
        String after(String column) {
            return " AFTER " + column;
        }

        @Override
        String retype(String column, String type) {
            return "MODIFY " + column + " " + type;
        }

        @Override
        String addGrade(String table) {
            return "ALTER TABLE " + table + " ADD grade ENUM('new', 'old') DEFAULT 'new'";
        }

        @Override
        String rewriteGrades(String table, Random random) {
            return "ALTER TABLE " + table + " MODIFY grade ENUM("
                    + (random.nextBoolean() ? "'new', 'old'" : "'NEW', 'OLD'") + ") DEFAULT 'new'";
        }

        @Override
        List<String> beginCopy(String table, String copy) {
            return List.of("SET foreign_key_checks = 0", "CREATE TABLE " + copy + " LIKE " + table);
        }

        @Override
        List<String> swapIn(String table, String copy, String old) {
            return List.of(
                    "RENAME TABLE %1$s TO %3$s, %2$s TO %1$s".formatted(table, copy, old),
                    "DROP TABLE " + old,
                    "SET foreign_key_checks = 1");
        }
    },

    POSTGRES("geometry(Point, 4326)", "ST_Point(random() * 358 - 179, random() * 178 - 89, 4326)", "location") {
        @Override
        Server startServer() {
            return PostgresServer.start(TestServers.postgresVersion(), List.of("deadlock_timeout = 100ms"));
        }

        @Override
        SqlClient newDatabase(Server server) {
            return PostgresClient.of((PostgresServer) server).newPostgisDatabase();
        }

        @Override
        String source(SqlClient database, String options) {
            return "Postgres-CDC { %s, schema-names = [public], %s }"
                    .formatted(Rhumb.connection(((PostgresClient) database).newSyncUser()), options);
        }

        @Override
        void release(SqlClient database) {
            ((PostgresClient) database).dropSlots();
        }

        @Override
        String numbers(int count) {
            return "generate_series(1, " + count + ") numbers (n)";
        }

        @Override
        String analyze(String table) {
            return "ANALYZE " + table;
        }

        /** The block is a subtransaction, so the log has those too, some of them rolled back. */
        @Override
        String skippingConflicts(String statement) {
            return "DO $$ BEGIN " + statement + "; EXCEPTION WHEN integrity_constraint_violation THEN END $$";
        }

        @Override
        String replace(String table, int id) {
            return "DELETE FROM %1$s WHERE id = %2$s; INSERT INTO %1$s VALUES (%2$s) ON CONFLICT DO NOTHING"
                    .formatted(table, id);
        }

        @Override
        String after(String column) {
            return "";
        }

        @Override
        String retype(String column, String type) {
            return "ALTER " + column + " TYPE " + type;
        }

        @Override
        String addGrade(String table) {
            return "CREATE TYPE %1$s_grade AS ENUM ('new', 'old'); ALTER TABLE %1$s ADD grade %1$s_grade DEFAULT 'new'"
                    .formatted(table);
        }

        /** One way leaves the table's files alone, and the other its columns' types. */
        @Override
        String rewriteGrades(String table, Random random) {
            return (random.nextBoolean()
                            ? "DO $$ BEGIN EXECUTE format('ALTER TYPE %1$s_grade RENAME VALUE %%L TO %%L',"
                                    + " enum_first(NULL::%1$s_grade), 'new ' || txid_current()); END $$"
                            : "ALTER TABLE %1$s ALTER grade TYPE %1$s_grade USING (enum_range(grade))[1 + round(random())::int]")
                    .formatted(table);
        }

        @Override
        List<String> beginCopy(String table, String copy) {
            return List.of(
                    "SET session_replication_role = replica",
                    "CREATE TABLE " + copy + " (LIKE " + table + " INCLUDING ALL)",
                    "ALTER TABLE " + copy + " OWNER TO pg_database_owner");
        }

        @Override
        List<String> swapIn(String table, String copy, String old) {
            return List.of(
                    "ALTER TABLE %1$s RENAME TO %3$s; ALTER TABLE %2$s RENAME TO %1$s".formatted(table, copy, old),
                    "DROP TABLE " + old,
                    "RESET session_replication_role");
        }
    };

    final String pointType;

    /** A random point. */
    final String somewhere;

    /** The column {@code location}, in a form whose ST_X and ST_Y are the stored doubles. */
    final String planarLocation;

    Vendor(String pointType, String somewhere, String planarLocation) {
        this.pointType = pointType;
        this.somewhere = somewhere;
        this.planarLocation = planarLocation;
    }

    static Vendor of(SqlClient database) {
        return database instanceof MySqlClient ? MYSQL : POSTGRES;
    }

    TableId idOf(Depots depots) {
        return depots.database() instanceof MySqlClient mysql
                ? TableId.of(mysql.databaseName(), depots.table())
                : new TableId(((PostgresClient) depots.database()).databaseName(), "public", depots.table());
    }

    abstract Server startServer();

    abstract SqlClient newDatabase(Server server);

    /** The block of a source of changes, as a new user who has only the documented rights. */
    abstract String source(SqlClient database, String options);

    /** Removes what a job that is over still holds on the server. */
    abstract void release(SqlClient database);

    /** A derived table whose column {@code n} runs from 1. */
    abstract String numbers(int count);

    abstract String analyze(String table);

    /** An INSERT or an UPDATE that does not fail where it would break a key. */
    abstract String skippingConflicts(String statement);

    /** Deletes and inserts a row of a table that has only an id. */
    abstract String replace(String table, int id);

    /** Places a column, where the database can. */
    abstract String after(String column);

    abstract String retype(String column, String type);

    abstract String addGrade(String table);

    /** DDL that changes the column {@code grade} in existing rows, and logs none of them. */
    abstract String rewriteGrades(String table, Random random);

    /** Makes an empty table like the first, and stops checking foreign keys. */
    abstract List<String> beginCopy(String table, String copy);

    /** Gives the copy the table's name in one transaction, drops the old table, and checks foreign keys again. */
    abstract List<String> swapIn(String table, String copy, String old);
}
