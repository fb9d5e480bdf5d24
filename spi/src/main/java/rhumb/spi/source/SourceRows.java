package rhumb.spi.source;

import java.util.List;
import rhumb.core.Internal;

/** One table's rows, as inserts with the values that a job would read. Each call reads anew. For one thread at a time. */
public interface SourceRows extends AutoCloseable {
    long ALL = Long.MAX_VALUE;

    /** Streams the first rows, or {@link #ALL}. A row that is written meanwhile may be left out or come twice. */
    void read(long limit, RowReceiver receiver);

    /** Streams all rows, about that many at a time where it can. It holds no lock and no view during a pause. */
    @Internal
    default void readInSteps(int rows, Runnable pause, RowReceiver receiver) {
        read(ALL, receiver);
    }

    /**
     * Streams the rows whose columns hold one of the keys, each once. It may give other rows too, as where the source
     * compares text without regard to letter case.
     *
     * @param keys for each key, a value of each column's type
     */
    void readKeys(List<String> columns, List<List<Object>> keys, RowReceiver receiver);

    @Override
    void close();
}
