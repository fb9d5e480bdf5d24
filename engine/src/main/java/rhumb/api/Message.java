package rhumb.api;

/** What the command line would print to standard error, without its {@code warning:}. */
public record Message(Level level, String text) {
    public enum Level {
        INFO,
        WARNING
    }
}
