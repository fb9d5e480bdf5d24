package rhumb.engine.flink;

import java.util.List;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.typeutils.GenericTypeInfo;
import rhumb.core.event.Event;
import rhumb.core.table.CatalogTable;

/** A type that Flink does not look into, with {@link EventSerializer} in place of Kryo. */
final class EventTypeInformation extends GenericTypeInfo<Event> {
    private static final long serialVersionUID = 1;

    private final EventSerializer serializer;

    EventTypeInformation(List<CatalogTable> plannedTables) {
        super(Event.class);
        serializer = new EventSerializer(plannedTables);
    }

    @Override
    public TypeSerializer<Event> createSerializer(SerializerConfig config) {
        return serializer.duplicate();
    }
}
