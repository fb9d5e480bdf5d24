package rhumb.connector.mysql.cdc;

import java.sql.SQLException;
import rhumb.cdc.snapshot.Backfill;
import rhumb.connector.mysql.cdc.binlog.BinlogEvent;
import rhumb.connector.mysql.cdc.binlog.BinlogOffset;
import rhumb.connector.mysql.cdc.binlog.GtidEvent;
import rhumb.connector.mysql.cdc.binlog.RowsDecoder;
import rhumb.connector.mysql.cdc.binlog.Statements;
import rhumb.connector.mysql.cdc.binlog.TableMap;
import rhumb.connector.mysql.cdc.binlog.TransactionListener;
import rhumb.connector.mysql.ddl.DdlStatement;
import rhumb.connector.mysql.range.TableScan;
import rhumb.connector.mysql.schema.ServerTraits;
import rhumb.connector.mysql.value.CharacterSets;
import rhumb.spi.error.JobException;

/** Shows a backfill the keys of one table's rows in the binlog. */
final class ChangedKeys implements TransactionListener {
    private final TableScan scan;
    private final ServerTraits traits;
    private final CharacterSets characterSets;
    private final Backfill backfill;
    private BinlogOffset transaction = BinlogOffset.startOf("");

    ChangedKeys(TableScan scan, ServerTraits traits, CharacterSets characterSets, Backfill backfill) {
        this.scan = scan;
        this.traits = traits;
        this.characterSets = characterSets;
        this.backfill = backfill;
    }

    @Override
    public boolean begins(GtidEvent event, BinlogOffset start) {
        transaction = start;
        return true;
    }

    @Override
    public boolean readsRows() {
        return true;
    }

    @Override
    public boolean wants(TableMap map) {
        return traits.fold(map.id()).equals(traits.fold(scan.table().id()));
    }

    @Override
    public void rows(TableMap map, BinlogEvent event) throws SQLException, InterruptedException {
        if (backfill.isSpoiled()) {
            return;
        }
        try {
            new RowsDecoder(
                            scan.definition(),
                            scan.table(),
                            scan.table().primaryKeyColumns()::contains,
                            map,
                            characterSets)
                    .decode(event, (before, after, bytes) -> backfill.changed(transaction, before, after));
        } catch (JobException e) {
            // The rows may precede DDL in the same moment. If they are at fault, the binlog's reader will say so.
            backfill.spoil();
        }
    }

    @Override
    public void statement(DdlStatement statement) {
        if (Statements.mentions(statement, scan.table().id())) {
            backfill.spoil();
        }
    }

    @Override
    public boolean isDone() {
        return backfill.isSpoiled();
    }
}
