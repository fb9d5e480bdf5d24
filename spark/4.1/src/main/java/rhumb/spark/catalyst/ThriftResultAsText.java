package rhumb.spark.catalyst;

import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.rules.Rule;

/**
 * Gives the Thrift server's clients EWKT for shapes, as later lines of Spark do by themselves. The server of 4.1 fails on
 * the types. It has no hook and marks neither its sessions nor its plans, so its statements are known by their callers.
 */
final class ThriftResultAsText extends Rule<LogicalPlan> {
    private static final String ANALYSIS = "org.apache.spark.sql.catalyst.rules.RuleExecutor.execute";
    private static final String DATASET = "org.apache.spark.sql.classic.Dataset$.ofRows";
    private static final String STATEMENT =
            "org.apache.spark.sql.hive.thriftserver.SparkExecuteStatementOperation.org$apache$spark$sql$hive$thriftserver$SparkExecuteStatementOperation$$execute";
    private static final String EXECUTION = "org.apache.spark.sql.execution.SQLExecution$.withNewExecutionId0";

    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        boolean givesShapes = plan.resolved()
                && !(plan instanceof Command)
                && Scala.list(plan.output()).stream().anyMatch(Keys::isNeeded);
        return givesShapes && StackWalker.getInstance().walk(ThriftResultAsText::isTheStatementItself)
                ? new Project(Scala.mapped(plan.output(), ThriftResultAsText::asText), plan)
                : plan;
    }

    /** A view, a subquery, a step of a script and what a command reads are each analyzed further in, and keep their types. */
    private static boolean isTheStatementItself(Stream<StackWalker.StackFrame> callers) {
        return callers.map(frame -> frame.getClassName() + "." + frame.getMethodName())
                .filter(List.of(ANALYSIS, DATASET, EXECUTION, STATEMENT)::contains)
                .toList()
                .equals(List.of(ANALYSIS, DATASET, STATEMENT));
    }

    private static NamedExpression asText(Attribute column) {
        return Keys.isNeeded(column) ? Aliases.fresh(Keys.asText(column), column.name()) : column;
    }
}
