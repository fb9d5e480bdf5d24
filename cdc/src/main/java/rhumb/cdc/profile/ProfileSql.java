package rhumb.cdc.profile;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import rhumb.core.table.TableId;

/** The SQL of a profile that differs between databases. */
public interface ProfileSql {
    String quote(String name);

    String quote(TableId id);

    /** An expression for the SRID of a column's value. */
    String srid(String quotedColumn);

    /** Whether the database refuses a geometry of SRID 4326 that is not on the globe. */
    boolean checksDegrees();

    /** An expression for WKB with the extent of a value of SRID 0, or of 4326 where that is not checked. Else it is null. */
    String extent(String quotedColumn);

    /** The condition that a value has Z or M. */
    String hasZOrM(String quotedColumn);

    /** A query that fails unless the database can convert that SRID to 4326. */
    String conversion(long srid);

    /** Runs a query so that its rows are not all held at once. */
    ResultSet stream(Statement statement, String query) throws SQLException;
}
