package rhumb.spark.catalyst;

import org.apache.spark.sql.catalyst.expressions.ToPrettyString;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/** Makes {@code show()} print a spatial column as text, where Spark 4.1 prints each value's address in memory. */
final class ShowAsText extends Rule<LogicalPlan> {
    @Override
    public LogicalPlan apply(LogicalPlan plan) {
        return plan.resolveExpressions(Scala.everywhere(expression ->
                expression instanceof ToPrettyString shown && shown.childrenResolved() && Keys.isNeeded(shown.child())
                        ? expression.mapChildren(Keys::asText)
                        : expression));
    }
}
