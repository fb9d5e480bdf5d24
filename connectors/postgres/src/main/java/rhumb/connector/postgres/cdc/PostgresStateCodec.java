package rhumb.connector.postgres.cdc;

import com.fasterxml.jackson.databind.JsonNode;
import rhumb.cdc.state.LogOffset;
import rhumb.cdc.state.LogPosition;
import rhumb.cdc.state.Schemas;
import rhumb.cdc.state.StateCodec;
import rhumb.cdc.state.TableSchema;
import rhumb.connector.postgres.cdc.catalog.PostgresSchemas;
import rhumb.connector.postgres.cdc.wal.WalOffset;
import rhumb.connector.postgres.cdc.wal.WalPosition;
import rhumb.connector.postgres.schema.PostgresTableJson;

/**
 * Reads PostgreSQL's parts of the state.
 *
 * <p>A position is the system identifier, the timeline and an LSN. The schemas, in format 1, give each of the job's
 * tables its columns and keys, its partitions and their files, and its place in the publication. A chunk's watermark
 * is an LSN and the {@code pg_current_snapshot()} of its read, which tells exactly the transactions that it holds.
 */
final class PostgresStateCodec implements StateCodec {
    @Override
    public String name() {
        return "Postgres-CDC";
    }

    @Override
    public LogOffset offset(String text) {
        return WalOffset.parse(text);
    }

    @Override
    public LogPosition position(JsonNode tree) {
        return WalPosition.fromTree(tree);
    }

    @Override
    public Schemas schemas(JsonNode tree) {
        return PostgresSchemas.fromTree(tree);
    }

    @Override
    public TableSchema tableSchema(JsonNode tree) {
        return PostgresTableJson.fromTree(tree);
    }
}
