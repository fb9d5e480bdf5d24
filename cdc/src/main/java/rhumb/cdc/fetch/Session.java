package rhumb.cdc.fetch;

import java.sql.SQLException;

/** Connections that one thread opens as it needs them. Any thread may close them, which ends a wait for the server. */
public interface Session extends AutoCloseable {
    /**
     * What a failure means to the user: an outage if waiting may mend it.
     *
     * @param doing what could not be done, to follow "cannot"
     */
    RuntimeException failure(String doing, SQLException cause);

    @Override
    void close();
}
