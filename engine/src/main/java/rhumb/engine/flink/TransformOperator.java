package rhumb.engine.flink;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import rhumb.core.event.Event;
import rhumb.core.event.Resync;
import rhumb.core.event.Row;
import rhumb.core.event.Truncation;
import rhumb.engine.secret.Shipped;
import rhumb.spi.EventMapper;
import rhumb.spi.error.RowException;
import rhumb.spi.letters.DeadLetters;
import rhumb.spi.letters.LetterWriter;

/** Runs a transform's mapper, and sets aside the rows that it fails on. The mapper need not know of positions or resyncs. */
final class TransformOperator extends AbstractStreamOperator<Event> implements OneInputStreamOperator<Event, Event> {
    private static final long serialVersionUID = 1;

    private final Shipped<EventMapper> shipped;
    private transient EventMapper mapper;
    private final DeadLetters deadLetters;
    private final List<Event> results = new ArrayList<>();
    private transient LetterWriter letters = DeadLetters.NONE.open();

    TransformOperator(Shipped<EventMapper> shipped, DeadLetters deadLetters) {
        this.shipped = shipped;
        this.mapper = shipped.get();
        this.deadLetters = deadLetters;
    }

    @Override
    public void open() throws Exception {
        super.open();
        mapper = shipped.get();
        letters = deadLetters.open();
    }

    @Override
    public void processElement(StreamRecord<Event> element) {
        Event event = element.getValue();
        results.clear();
        if (event instanceof Row row) {
            map(row);
        } else if (event instanceof Resync resync) {
            // A truncation has nothing but a table, so its result tells what the transform makes of that.
            mapper.map(new Truncation(resync.table()), result -> results.add(resync.of(result.table())));
        } else {
            mapper.map(event, results::add);
        }
        for (Event result : results) {
            if (result instanceof Row made && event instanceof Row row) {
                made.setPosition(row.position());
                if (row.isReread()) {
                    made.markReread();
                }
            }
            output.collect(element.replace(result));
        }
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) {
        letters.flush();
    }

    @Override
    public void finish() {
        letters.flush();
    }

    /** What the mapper gave before it failed stands: it is the delete of a key that the row has left. */
    private void map(Row row) {
        try {
            mapper.map(row, results::add);
        } catch (RowException e) {
            letters.refuse(row, e);
        }
    }
}
