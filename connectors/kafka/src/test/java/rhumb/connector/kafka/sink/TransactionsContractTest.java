package rhumb.connector.kafka.sink;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionState;
import org.junit.jupiter.api.Tag;
import rhumb.spi.Changes;
import rhumb.spi.TableSinkFactory;
import rhumb.testing.Await;
import rhumb.testing.KafkaClient;
import rhumb.testing.TestServers;
import rhumb.testing.sink.SinkContract;

/** Rows exactly once, as a consumer of committed records sees them. */
@Tag("server")
class TransactionsContractTest extends SinkContract {
    private final KafkaClient kafka = TestServers.kafka();

    @Override
    protected TableSinkFactory factory() {
        return new KafkaSinkFactory();
    }

    @Override
    protected Changes changes() {
        return Changes.INSERTS.with(Changes.Control.SCHEMA_CHANGE);
    }

    @Override
    protected Map<String, ?> options(String name) {
        return Map.of(
                "bootstrap.servers",
                kafka.bootstrapServers(),
                "topic",
                name,
                "semantics",
                "EXACTLY_ONCE",
                "transaction_prefix",
                name);
    }

    @Override
    protected List<Map<String, Object>> read(String name) throws JsonProcessingException {
        // The broker answers a commit before it has marked the partitions.
        ListTransactionsOptions unmarked = new ListTransactionsOptions()
                .filterStates(List.of(TransactionState.PREPARE_COMMIT, TransactionState.PREPARE_ABORT));
        Await.await(
                "the marks are written",
                () -> kafka.admin().listTransactions(unmarked).all().get().stream()
                        .noneMatch(transaction -> transaction.transactionalId().startsWith(name)));
        List<Map<String, Object>> rows = new ArrayList<>();
        for (String value : kafka.values(name)) {
            rows.add(ChangesContractTest.JSON.readValue(value, new TypeReference<>() {}));
        }
        return rows;
    }

    @Override
    protected Optional<Refusal> refusal() {
        return Optional.of(ChangesContractTest.TOO_LARGE);
    }
}
