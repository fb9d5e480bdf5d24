package rhumb.connector.postgres.profile;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import rhumb.cdc.profile.ProfileSql;
import rhumb.connector.postgres.connection.Identifiers;
import rhumb.core.table.TableId;

/** PostGIS's SQL, for {@code geometry} and {@code geography} alike. */
final class PostgresProfileSql implements ProfileSql {
    private static final int ROWS_PER_FETCH = 10_000;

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
        return "ST_SRID(" + column + ")";
    }

    @Override
    public boolean checksDegrees() {
        return false;
    }

    @Override
    public String extent(String column) {
        return "CASE WHEN ST_SRID(%1$s) IN (0, 4326) AND NOT ST_IsEmpty(%1$s::geometry) THEN ST_AsBinary(ST_Force2D(ST_BoundingDiagonal(%1$s::geometry, true))) END"
                .formatted(column);
    }

    @Override
    public String hasZOrM(String column) {
        return "ST_Zmflag(" + column + "::geometry) <> 0";
    }

    /** By the catalog, since no one point lies in every system. The division fails where it has no such row. */
    @Override
    public String conversion(long srid) {
        return "SELECT 1 / count(*) FROM spatial_ref_sys WHERE srid = " + srid;
    }

    /** The driver uses a cursor only within a transaction. */
    @Override
    public ResultSet stream(Statement statement, String query) throws SQLException {
        statement.getConnection().setAutoCommit(false);
        statement.setFetchSize(ROWS_PER_FETCH);
        return statement.executeQuery(query);
    }
}
