package rhumb.cli.init;

import java.util.regex.Pattern;

/** Tells from their names the columns that should not reach an index unasked. */
final class PrivateColumns {
    static final String SECRET_LEFT_OUT = "it is named like a secret, so it is left out.";

    private static final Pattern PERSONAL = Pattern.compile(
            "(?i).*(e_?mail|birth|passport).*|(.*_)?((tele)?phone|mobile|dob|ssn|iban|ip|card_number|salary)(_(number|no|address))?");

    private PrivateColumns() {}

    static boolean isPersonal(String name) {
        return PERSONAL.matcher(name).matches();
    }
}
