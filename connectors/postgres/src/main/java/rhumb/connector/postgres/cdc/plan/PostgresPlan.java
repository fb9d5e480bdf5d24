package rhumb.connector.postgres.cdc.plan;

import java.io.Serializable;
import java.util.List;
import rhumb.connector.postgres.connection.ConnectionSettings;
import rhumb.core.table.TableId;
import rhumb.spi.option.Options;

/**
 * What the running source knows of its server. It holds the password, so it never goes into state.
 *
 * @param tables all whose changes matter
 */
public record PostgresPlan(ConnectionSettings connection, Options options, List<TableId> tables)
        implements Serializable {
    public boolean takesLaterValues() {
        return options.get(PostgresCdcOptions.ON_UNLOGGED_VALUE) == PostgresCdcOptions.OnUnloggedValue.READ;
    }

    public PostgresCdcOptions.StartupMode startup() {
        return options.get(PostgresCdcOptions.STARTUP_MODE);
    }
}
