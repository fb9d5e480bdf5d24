package rhumb.connector.mysql.cdc;

import com.fasterxml.jackson.databind.JsonNode;
import rhumb.cdc.state.LogOffset;
import rhumb.cdc.state.LogPosition;
import rhumb.cdc.state.Schemas;
import rhumb.cdc.state.StateCodec;
import rhumb.cdc.state.TableSchema;
import rhumb.connector.mysql.cdc.binlog.BinlogOffset;
import rhumb.connector.mysql.cdc.binlog.BinlogPosition;
import rhumb.connector.mysql.ddl.MySqlSchemas;
import rhumb.connector.mysql.schema.MySqlTableJson;

/**
 * Reads MySQL's parts of the state.
 *
 * <p>A position is the server's UUID, a file and offset, the file's creation time and the GTID set. The schemas are
 * those of every table that the user may see, gzipped once for each DDL statement.
 */
final class MySqlStateCodec implements StateCodec {
    @Override
    public String name() {
        return "MySQL-CDC";
    }

    @Override
    public LogOffset offset(String text) {
        return BinlogOffset.parse(text);
    }

    @Override
    public LogPosition position(JsonNode tree) {
        return BinlogPosition.fromTree(tree);
    }

    @Override
    public Schemas schemas(JsonNode tree) {
        return MySqlSchemas.fromTree(tree);
    }

    @Override
    public TableSchema tableSchema(JsonNode tree) {
        return MySqlTableJson.fromTree(tree);
    }
}
