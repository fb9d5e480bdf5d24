package rhumb.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rhumb.engine.plan.Connectors;
import rhumb.engine.plan.EnvOptions;
import rhumb.engine.plan.StepOptions;
import rhumb.spi.option.OptionSet;

/** An option is ignored only if somebody has made sure that it cannot change the result, and has listed it here. */
class IgnoredOptionsTest {
    @TempDir
    Path folder;

    @Test
    void onlyTheseAreIgnored() {
        Map<String, OptionSet> steps = new TreeMap<>(Map.of(
                "env", EnvOptions.ALL,
                "any sink", StepOptions.SINK,
                "any other step", StepOptions.LOOKUP.plus(StepOptions.TRANSFORM)));
        for (Connectors<?> connectors : List.of(Connectors.sources(), Connectors.transforms(), Connectors.sinks())) {
            connectors
                    .factories()
                    .forEach(factory -> steps.put(factory.name() + " " + connectors.role(), factory.options()));
        }

        assertThat(steps.entrySet().stream().flatMap(step -> ignoredBy(step.getKey(), step.getValue())))
                .containsExactlyElementsOf("""
                        Console sink: log.print.delay.ms
                        Elasticsearch sink: index_type
                        Jdbc source: connection_check_timeout_sec
                        Jdbc source: skip_analyze
                        Jdbc source: split.even-distribution.factor.lower-bound
                        Jdbc source: split.even-distribution.factor.upper-bound
                        Jdbc source: split.inverse-sampling.rate
                        Jdbc source: split.sample-sharding.threshold
                        Jdbc source: use_select_count
                        Kafka source: debezium_record_include_schema
                        Kafka source: poll.timeout
                        LocalFile sink: filename_time_format
                        LocalFile sink: is_enable_transaction
                        LocalFile sink: max_rows_in_memory
                        LocalFile sink: merge_update_event
                        LocalFile sink: sheet_max_rows
                        LocalFile sink: sheet_name
                        LocalFile sink: tmp_path
                        LocalFile sink: xml_root_tag
                        LocalFile sink: xml_row_tag
                        LocalFile sink: xml_use_attr_format
                        LocalFile source: backup_path
                        LocalFile source: binary_chunk_size
                        LocalFile source: binary_complete_file_mode
                        LocalFile source: compare_mode
                        LocalFile source: enable_file_split
                        LocalFile source: excel_engine
                        LocalFile source: file_split_size
                        LocalFile source: markdown_rag_metadata_enabled
                        LocalFile source: metalake_type
                        LocalFile source: pdf_rag_metadata_enabled
                        LocalFile source: retention_check_interval
                        LocalFile source: retention_max_age
                        LocalFile source: scan_interval
                        LocalFile source: sheet_name
                        LocalFile source: target_hadoop_conf
                        LocalFile source: target_path
                        LocalFile source: update_compare_bulk_threshold
                        LocalFile source: update_compare_parallelism
                        LocalFile source: update_strategy
                        LocalFile source: xml_row_tag
                        LocalFile source: xml_use_attr_format
                        MySQL-CDC source: chunk-key.even-distribution.factor.lower-bound
                        MySQL-CDC source: chunk-key.even-distribution.factor.upper-bound
                        MySQL-CDC source: connection.pool.size
                        MySQL-CDC source: driver
                        MySQL-CDC source: incremental.parallelism
                        MySQL-CDC source: inverse-sampling.rate
                        MySQL-CDC source: sample-sharding.threshold
                        Postgres-CDC source: chunk-key.even-distribution.factor.lower-bound
                        Postgres-CDC source: chunk-key.even-distribution.factor.upper-bound
                        Postgres-CDC source: connection.pool.size
                        Postgres-CDC source: driver
                        Postgres-CDC source: incremental.parallelism
                        Postgres-CDC source: inverse-sampling.rate
                        Postgres-CDC source: sample-sharding.threshold
                        any sink: multi_table_sink_replica
                        env: jars
                        env: min-pause
                        env: savemode.execute.location
                        env: sink.flush.interval
                        env: tag_filter
                        """.lines().toList());
    }

    private static Stream<String> ignoredBy(String step, OptionSet options) {
        return options.ignored().entrySet().stream()
                .filter(entry -> entry.getValue().equals("*"))
                .map(entry -> step + ": " + entry.getKey())
                .sorted();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            env { colour = blue }                                   | env has no option "colour".
            source { FakeSource { string.colour = blue } }          | FakeSource has no option "string.colour".
            transform { Filter { fields = [id], keep = all } }      | Remove it. The options are include_fields,
            sink { Assert { rules { every_rule = 1 } } }            | rules has no option "every_rule".
            source { MySQL-CDC { debezium { skipped.operations = d } } } | Rhumb does not run Debezium.
            source { Postgres-CDC { debezium.snapshot.mode = never } }   | Rhumb does not run Debezium.
            sink { Iceberg { case_sensitive = false } }             | names are matched with their letter case
            sink { Console { catalog { tablePrefix = x } } }        | ignoring its "tablePrefix" could change the result
            catalog.table-pattern = x                               | ignoring its "table-pattern" could change the result
            steps { Filter { fields = [id] } }                      | a job has no section "steps".
            transform { Sql { query = "SELECT '${database_name}' AS d" } } | It is filled for each table only in a sink's options
            """)
    void anyOtherRefusesTheJob(String more, String message) {
        Rhumb.job(folder, "source { FakeSource { schema.fields.id = int } }\nsink { Console {} }\n" + more)
                .plan()
                .assertRefused(message);
    }
}
