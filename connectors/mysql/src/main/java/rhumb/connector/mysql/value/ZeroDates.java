package rhumb.connector.mysql.value;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import rhumb.core.table.TableId;
import rhumb.spi.error.UserLog;

/** Turns the dates of one column that no calendar has into null, with one warning. */
final class ZeroDates {
    private final TableId table;
    private final String column;
    private final boolean inKey;
    private boolean warned;

    /** In a key only the date that is all zeros becomes null, since two that did would be one key. */
    ZeroDates(TableId table, String column, boolean inKey) {
        this.table = table;
        this.column = column;
        this.inKey = inKey;
    }

    @Nullable
    LocalDate dateOrNull(int year, int month, int day) {
        if (month < 1
                || month > 12
                || day < 1
                || (day > 28 && day > Month.of(month).length(Year.isLeap(year)))) {
            if (inKey && (year | month | day) != 0) {
                String date = String.format(Locale.ROOT, "%04d-%02d-%02d", year, month, day);
                throw BadValueException.inKey(
                        table, column, date + ", which no calendar has", "LEFT(%s, 10) = '" + date + "'");
            }
            warn();
            return null;
        }
        return LocalDate.of(year, month, day);
    }

    void warn() {
        if (!warned) {
            warned = true;
            UserLog.warn("column \"" + column + "\" of " + table
                    + " holds zero, partly zero or impossible dates; they are read as null.");
        }
    }
}
