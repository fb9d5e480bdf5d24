package rhumb.connector.mysql.cdc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import rhumb.spi.TableSourceFactory;
import rhumb.testing.MySqlClient;
import rhumb.testing.TestServers;
import rhumb.testing.cdc.CdcContract;

@Tag("server")
class MySqlCdcContractTest extends CdcContract {
    private final MySqlClient database = TestServers.mysql().newDatabase();
    private final MySqlClient user = database.newSyncUser();

    @Override
    protected TableSourceFactory factory() {
        return new MySqlCdcFactory();
    }

    @Override
    protected Connection connect() throws SQLException {
        return database.connect();
    }

    @Override
    protected String options(List<String> tables) {
        return "url = \"%s\", username = %s, password = %s, table-names = %s"
                .formatted(user.url(), user.user(), user.password(), tables);
    }
}
