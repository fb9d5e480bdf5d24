package rhumb.engine.plan;

import java.math.BigDecimal;
import java.util.Locale;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionType;

/** The options in {@code env { audit { } }}. */
public final class AuditOptions {
    public enum Mode {
        REPAIR,
        REPORT,
        OFF;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static final Option<Mode> MODE = Option.of(
                    "audit.mode",
                    OptionType.oneOf(Mode.class),
                    "Whether a streaming job's [audit](../verify.md#the-standing-audit) mends what it finds, only reports it, or does not run.")
            .withDefault(Mode.REPAIR);
    public static final Option<Integer> INTERVAL = Option.of(
                    "audit.interval_seconds",
                    OptionType.integerFrom(1),
                    "The least time between two checks of a target.")
            .withDefault(60);
    public static final Option<BigDecimal> BUDGET = Option.of(
                    "audit.budget_percent", percentFrom("0.01"), "The share of the time in which the audit may work.")
            .withDefault(BigDecimal.valueOf(2));
    public static final Option<BigDecimal> MOST_DELETED = Option.of(
                    "audit.max_delete_percent",
                    percentFrom("0"),
                    "The share of the job's rows in a target that one check may delete. Past it, the check deletes none.")
            .withDefault(BigDecimal.TEN);

    private AuditOptions() {}

    private static OptionType<BigDecimal> percentFrom(String least) {
        return OptionType.NUMBER
                .map(percent -> {
                    if (percent.compareTo(new BigDecimal(least)) < 0
                            || percent.compareTo(BigDecimal.valueOf(100)) > 0) {
                        throw new IllegalArgumentException();
                    }
                    return percent;
                })
                .describedAs("a number from " + least + " to 100");
    }
}
