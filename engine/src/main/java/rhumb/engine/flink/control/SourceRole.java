package rhumb.engine.flink.control;

import java.io.Serializable;
import java.util.List;

/**
 * A source's place in its job.
 *
 * @param uid that of its operator
 * @param factsOf the uid of each lookup that its rows pass through as facts
 * @param dimensionOf the uid of each lookup that has it as its dimension
 */
public record SourceRole(String uid, List<String> factsOf, List<String> dimensionOf) implements Serializable {}
