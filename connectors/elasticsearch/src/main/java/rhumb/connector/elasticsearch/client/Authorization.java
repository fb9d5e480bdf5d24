package rhumb.connector.elasticsearch.client;

import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;

/** Adds to each request what signs it in. For any thread. */
interface Authorization extends AutoCloseable {
    /** The request's body is the first {@code length} bytes of the array. */
    void addTo(HttpUriRequestBase request, byte[] body, int length);

    @Override
    default void close() {}
}
