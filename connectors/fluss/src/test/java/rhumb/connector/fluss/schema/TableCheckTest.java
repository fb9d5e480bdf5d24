package rhumb.connector.fluss.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static rhumb.spi.schema.SchemaValidationMode.PERMISSIVE;
import static rhumb.spi.schema.SchemaValidationMode.STRICT;
import static rhumb.spi.schema.SchemaValidationMode.TARGET_SUPERSET;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.fluss.metadata.Schema;
import org.apache.fluss.metadata.TableDescriptor;
import org.apache.fluss.metadata.TablePath;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import rhumb.connector.fluss.value.TypeMapping;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.table.Key;
import rhumb.core.table.TableId;
import rhumb.core.type.BasicType;
import rhumb.core.type.GeometryKind;
import rhumb.core.type.GeometryType;
import rhumb.spi.schema.SchemaValidationMode;

class TableCheckTest {
    private static final Column ID = Column.of("id", BasicType.INT);
    private static final Column A = Column.of("a", BasicType.INT);
    private static final Column B = Column.of("b", BasicType.INT);
    private static final Column ANY_SHAPE = Column.of("shape", new GeometryType(GeometryKind.POINT));
    private static final CatalogTable PLANNED = table(ID, A);

    @ParameterizedTest
    @EnumSource
    void aColumnAddedLastIsAddedInEveryMode(SchemaValidationMode mode) {
        assertThat(following(mode, ID, A).whileRunning(table(ID, A, B), PLANNED, Set.of()))
                .containsExactly(B);
    }

    @ParameterizedTest
    @EnumSource
    void rowsFromBeforeAnAddedColumnMayComeAgain(SchemaValidationMode mode) {
        assertThat(following(mode, ID, A, B).whileRunning(PLANNED, PLANNED, Set.of()))
                .isEmpty();
    }

    @Test
    void onlyStrictObjectsToAColumnAddedInTheMiddleOrDropped() {
        assertThat(following(TARGET_SUPERSET, ID, A).whileRunning(table(ID, B, A), PLANNED, Set.of()))
                .containsExactly(B);
        assertThat(following(TARGET_SUPERSET, ID, A).whileRunning(table(ID), PLANNED, Set.of("a")))
                .isEmpty();
        assertThatThrownBy(() -> following(STRICT, ID, A).whileRunning(table(ID, B, A), PLANNED, Set.of()))
                .hasMessageContaining("The order differs");
        assertThatThrownBy(() -> following(STRICT, ID, A).whileRunning(table(ID), PLANNED, Set.of("a")))
                .hasMessageContaining("not in the input");
    }

    @Test
    void theModeDecidesOnAColumnThatFlussCannotAdd() {
        CatalogTable changed = table(ID, A, ANY_SHAPE);

        assertThat(following(PERMISSIVE, ID, A).whileRunning(changed, PLANNED, Set.of()))
                .isEmpty();
        assertThatThrownBy(() -> following(TARGET_SUPERSET, ID, A).whileRunning(changed, PLANNED, Set.of()))
                .hasMessageContaining("declares no SRID");
    }

    @Test
    void aColumnThatWasDroppedFromTheStartIsNotAddedWithAnother() {
        assertThat(following(PERMISSIVE, ID).whileRunning(table(ID, A, B), PLANNED, Set.of()))
                .containsExactly(B);
    }

    @Test
    void aResumeMayBeAheadOfItsTableOnlyWhereSchemaChangesAreOn() {
        TableCheck fixed = new TableCheck(
                new PlannedTable(PLANNED, TablePath.of("d", "t"), false, STRICT, true, false), target(ID));

        following(STRICT, ID).atResume();
        assertThatThrownBy(following(STRICT, ID)::atFirstStart).hasMessageContaining("expected INT");
        assertThatThrownBy(fixed::atResume).hasMessageContaining("expected INT");
    }

    private static TableCheck following(SchemaValidationMode mode, Column... target) {
        return new TableCheck(
                new PlannedTable(PLANNED, TablePath.of("d", "t"), false, mode, true, true), target(target));
    }

    private static TableDescriptor target(Column... columns) {
        Schema.Builder schema = Schema.newBuilder();
        Stream.of(columns).forEach(column -> schema.column(column.name(), TypeMapping.typeFor(column)));
        return TableDescriptor.builder().schema(schema.primaryKey("id").build()).build();
    }

    private static CatalogTable table(Column... columns) {
        return new CatalogTable("test", TableId.of("t"), List.of(columns), List.of(Key.primary(List.of("id"))), null);
    }
}
