package rhumb.spi.letters;

/** On a sink's factory, this says the same as {@code Ability.DEAD_LETTERS} among the abilities of each of its sinks. */
public interface KeepsDeadLetters {}
