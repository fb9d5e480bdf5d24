package rhumb.connector.mysql.profile;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import rhumb.cdc.profile.ProfileSql;
import rhumb.connector.mysql.connection.Identifiers;
import rhumb.core.table.TableId;

/** A shape is looked at as bytes, since MySQL's own functions fail on a damaged one. */
final class MySqlProfileSql implements ProfileSql {
    @Override
    public String quote(String name) {
        return Identifiers.quote(name);
    }

    @Override
    public String quote(TableId id) {
        return Identifiers.quote(id);
    }

    @Override
    public String srid(String column) {
        return "IF(LENGTH(%1$s) >= 4, CONV(HEX(REVERSE(LEFT(CAST(%1$s AS BINARY), 4))), 16, 10), NULL)"
                .formatted(column);
    }

    @Override
    public boolean checksDegrees() {
        return true;
    }

    @Override
    public String extent(String column) {
        return "IF(LEFT(CAST(%1$s AS BINARY), 4) = X'00000000', SUBSTRING(CAST(%1$s AS BINARY), 5), NULL)"
                .formatted(column);
    }

    @Override
    public String hasZOrM(String column) {
        return "FALSE";
    }

    @Override
    public String conversion(long srid) {
        return "SELECT ST_Transform(ST_SRID(POINT(0, 0), " + srid + "), 4326)";
    }

    @Override
    public ResultSet stream(Statement statement, String query) throws SQLException {
        // The driver's way to ask for rows one at a time.
        statement.setFetchSize(Integer.MIN_VALUE);
        return statement.executeQuery(query);
    }
}
