package rhumb.e2e.lookup;

import java.util.function.IntUnaryOperator;
import rhumb.e2e.Rhumb;
import rhumb.testing.KafkaClient;
import rhumb.testing.MySqlClient;
import rhumb.testing.TestServers;

/** Stores in a new MySQL table, orders in a new topic, and the job that joins them. */
public final class Shop {
    /** {@code -Drhumb.lookup.full=true} gives the tests their full sizes. */
    static final boolean FULL = Boolean.getBoolean("rhumb.lookup.full");

    public final MySqlClient mysql = TestServers.mysql().newDatabase();
    public final KafkaClient kafka = TestServers.kafka();
    final String orders = kafka.newTopic(4);

    /** Store n is named {@code store n}, and is at longitude n mod 180. */
    public Shop(int stores, int noteLength) {
        mysql.execute(
                "CREATE TABLE stores (id INT PRIMARY KEY, name VARCHAR(40), note TEXT, location POINT SRID 4326)",
                "CREATE TABLE thousand (n INT PRIMARY KEY)",
                "INSERT INTO thousand WITH RECURSIVE s(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM s WHERE n < 999) SELECT n FROM s");
        for (int first = 1; first <= stores; first += 200_000) {
            mysql.execute(
                    "SET sql_log_bin = 0", """
                    INSERT INTO stores SELECT id, CONCAT('store ', id), RPAD('', %s, SHA2(id, 256)), ST_SRID(POINT(id MOD 180, 5), 4326)
                    FROM (SELECT %s + a.n * 1000 + b.n AS id FROM thousand a, thousand b WHERE a.n < %s) ids WHERE id <= %s ORDER BY id
                    """.formatted(noteLength, first, Math.min(200, stores / 1000 + 1), stores));
        }
    }

    /** Sends orders numbered from 0, each for the store that the function gives. */
    public void order(int count, IntUnaryOperator store) {
        kafka.send(orders, count, id -> "{\"order_id\":" + id + ",\"store_id\":" + store.applyAsInt(id) + "}");
    }

    /** Its result has order_id, store_id, store and location, then any more fields. */
    public String job(String env, String moreFields, String sinks) {
        return """
                env { job.mode = STREAMING, job.retry.interval.seconds = 1, %s }
                source {
                  Kafka { plugin_output = orders, %s, topic = %s, schema.fields { order_id = int, store_id = bigint } }
                  MySQL-CDC { plugin_output = stores, %s, table-names = ["%s.stores"], schema-changes.enabled = true }
                }
                dynamic_lookup {
                  enriched {
                    fact { input = orders, key = [store_id] }
                    dimension { input = stores, key = [id] }
                    join.fields = ["fact.*", "dimension.name as store", "dimension.location", %s]
                  }
                }
                sink { %s }
                """.formatted(
                env, kafka.connection(), orders, Rhumb.connection(mysql), mysql.databaseName(), moreFields, sinks);
    }
}
