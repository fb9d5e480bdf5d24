package rhumb.connector.mysql.cdc;

import rhumb.connector.mysql.cdc.plan.MySqlCdcOptions;
import rhumb.connector.mysql.cdc.plan.MySqlPlanner;
import rhumb.spi.SourceTableFactoryContext;
import rhumb.spi.TableSource;
import rhumb.spi.TableSourceFactory;
import rhumb.spi.option.OptionSet;

/** The {@code MySQL-CDC} block of a job file. */
public final class MySqlCdcFactory implements TableSourceFactory {
    @Override
    public String name() {
        return "MySQL-CDC";
    }

    @Override
    public String summary() {
        return "Reads MySQL tables without locking them, then follows their changes in the binlog.";
    }

    @Override
    public OptionSet options() {
        return MySqlCdcOptions.ALL;
    }

    @Override
    public TableSource createSource(SourceTableFactoryContext context) {
        return MySqlPlanner.plan(context, MySqlDatabase::new);
    }
}
