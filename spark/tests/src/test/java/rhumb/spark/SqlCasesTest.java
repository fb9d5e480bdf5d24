package rhumb.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import rhumb.testing.spark.Answer;
import rhumb.testing.spark.SparkProcess;

@Order(1)
class SqlCasesTest {
    @TestFactory
    Stream<DynamicTest> rhumbAnswersAsTheCasesSay(@TempDir Path warehouse) {
        return SqlCase.in("cases.sql").stream()
                .map(sqlCase -> DynamicTest.dynamicTest(sqlCase.place(), () -> {
                    RhumbCommand query = RhumbCommand.query(warehouse, sqlCase.statement());
                    sqlCase.check("rhumb", query.rows(), query.error());
                }));
    }

    @TestFactory
    Stream<DynamicTest> bothLinesOfSparkAnswerAsTheCasesSay() {
        List<DynamicTest> underWay = on("spark-4.3", Sparks.V4_3);
        // On 4.1, only Iceberg stores the types.
        Sparks.V4_1.sql("CREATE NAMESPACE lake.cases");
        Sparks.V4_1.sql("USE lake.cases");
        return Stream.concat(underWay.stream(), on("spark-4.1", Sparks.V4_1).stream());
    }

    @Test
    void theDataFrameApiHasTheFunctionsTheCastsAndEquality() {
        for (SparkProcess spark : List.of(Sparks.V4_3, Sparks.V4_1)) {
            spark.sql("""
                    CREATE TEMPORARY VIEW shapes AS
                    SELECT ST_AsBinary(ST_MakeEnvelope(x, 0, x + 1, 0)) AS wkb FROM VALUES (1), (1), (2), (50) t (x)""");

            assertThat(spark.dataFrameExample().rows())
                    .hasSize(2)
                    .anySatisfy(row -> assertThat(row).matches("2 \\| \\[1.0,0.0,2.0,0.0] \\| \\[1.0,.*,2.0,.*]"))
                    .anySatisfy(row -> assertThat(row).matches("1 \\| \\[2.0,0.0,3.0,0.0] \\| \\[2.0,.*,3.0,.*]"));
        }
    }

    /** The statements start at once, in order, on a thread of their own, so that the two lines work side by side. */
    private static List<DynamicTest> on(String engine, SparkProcess spark) {
        ExecutorService thread = Executors.newSingleThreadExecutor();
        List<DynamicTest> tests = new ArrayList<>();
        for (String file : List.of("cases.sql", "spark-only.sql")) {
            for (SqlCase sqlCase : SqlCase.in(file)) {
                Future<Answer> answer = thread.submit(() -> spark.attempt(sqlCase.statement()));
                tests.add(DynamicTest.dynamicTest(
                        engine + " " + sqlCase.place(),
                        () -> sqlCase.check(
                                engine, answer.get().rows(), answer.get().error())));
            }
        }
        thread.shutdown();
        return tests;
    }
}
