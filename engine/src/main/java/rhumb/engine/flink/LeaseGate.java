package rhumb.engine.flink;

import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.jspecify.annotations.Nullable;
import rhumb.core.event.Event;
import rhumb.spi.storage.Fence;
import rhumb.spi.storage.Storage;

/** Lets an event reach a sink only while this process holds the lease on its state. A cluster's process holds none. */
final class LeaseGate extends RichMapFunction<Event, Event> {
    private static final long serialVersionUID = 1;

    private final String state;
    private transient @Nullable Fence fence;

    LeaseGate(String state) {
        this.state = state;
    }

    @Override
    public void open(OpenContext context) {
        fence = Fence.around(Storage.path(state)).orElse(null);
    }

    @Override
    public Event map(Event event) {
        if (fence != null) {
            fence.check();
        }
        return event;
    }
}
