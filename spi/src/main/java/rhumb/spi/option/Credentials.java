package rhumb.spi.option;

import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells the credentials in a secret option from its other parts, such as an address or a client's time-out. */
final class Credentials {
    private static final Pattern ADDRESS = Pattern.compile("(?i)(.*[._-])?(ur[li]|hosts?)");
    private static final Pattern NAME =
            Pattern.compile("(?i)(password\\d?|secret|token|credentials?|authorization|key|user\\.info)$");
    private static final Pattern IN_TEXT =
            Pattern.compile("(?i)(password\\d?|secret|token)\\s*=\\s*[^&;\\s]|//[^/@:]*:[^/@]+@");

    private Credentials() {}

    static Stream<Setting.Scalar> in(String option, Setting setting) {
        return in(setting, !ADDRESS.matcher(option).matches());
    }

    private static Stream<Setting.Scalar> in(Setting setting, boolean whole) {
        if (setting instanceof Setting.Block block) {
            return block.entries().stream()
                    .flatMap(
                            entry -> in(entry.value(), NAME.matcher(entry.key()).find()));
        }
        return Placeholders.scalars(setting)
                .filter(scalar -> whole
                        ? !scalar.text().isEmpty()
                        : IN_TEXT.matcher(scalar.text()).find());
    }
}
