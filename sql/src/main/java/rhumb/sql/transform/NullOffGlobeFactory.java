package rhumb.sql.transform;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rhumb.core.geometry.Box;
import rhumb.core.geometry.Boxes;
import rhumb.core.geometry.Geometry;
import rhumb.core.geometry.SpatialReferences;
import rhumb.core.table.CatalogTable;
import rhumb.core.table.Column;
import rhumb.core.type.ArrayType;
import rhumb.core.type.DataType;
import rhumb.core.type.RowType;
import rhumb.spi.TableTransform;
import rhumb.spi.TableTransformFactory;
import rhumb.spi.TransformTableFactoryContext;
import rhumb.spi.error.Spelling;
import rhumb.spi.option.Option;
import rhumb.spi.option.OptionSet;
import rhumb.spi.option.OptionType;

/** The {@code NullOffGlobe} transform, which lets a row pass without a shape that no map could hold. */
public final class NullOffGlobeFactory implements TableTransformFactory {
    private static final Option<List<String>> FIELDS = Option.of(
            "fields", OptionType.TEXTS, "The spatial columns, or paths in a document such as `stock.store.location`.");
    private static final OptionSet OWN = OptionSet.of(FIELDS);

    @Override
    public String name() {
        return "NullOffGlobe";
    }

    @Override
    public String summary() {
        return "Replaces a shape of SRID 4326 or 0 that lies off the globe with null, and warns with its table, key and column.";
    }

    @Override
    public OptionSet options() {
        return TableOptions.all(name(), OWN);
    }

    @Override
    public TableTransform createTransform(TransformTableFactoryContext context) {
        List<String> known = context.tables().stream()
                .flatMap(table -> table.columns().stream())
                .flatMap(NullOffGlobeFactory::shapePaths)
                .toList();
        return ProjectingTransform.plan(context, OWN, options -> {
            for (String field : options.get(FIELDS)) {
                if (!known.contains(field)) {
                    throw options.refusal(
                            FIELDS,
                            "no table has a spatial column \"" + field + "\"." + Spelling.didYouMean(field, known));
                }
            }
            return new Nulling(options.get(FIELDS));
        });
    }

    private static Stream<String> shapePaths(Column column) {
        return column.shapes().map(Column::name);
    }

    private record Nulling(List<String> fields) implements Recipe {
        @Override
        public Selection select(CatalogTable table, Stage stage) {
            List<Selection.Output> outputs = Selection.Output.copies(table, UnaryOperator.identity());
            for (int index = 0; index < outputs.size(); index++) {
                Column column = table.columns().get(index);
                if (shapePaths(column).anyMatch(fields::contains)) {
                    Selection.Output nulled = Selection.Output.computed(column.orNull(), index, value -> {
                        List<String> lost = new ArrayList<>();
                        Object left = withoutStrays(value, column.type(), column.name(), lost);
                        return lost.isEmpty() ? value : new Losses.Reduced(left, lost, "off the globe");
                    });
                    outputs.set(index, new Selection.Output(nulled.column(), nulled.value(), nulled.sources(), index));
                }
            }
            return Selection.of(outputs, Set.of());
        }

        private @Nullable Object withoutStrays(@Nullable Object value, DataType type, String path, List<String> lost) {
            if (value instanceof Geometry shape && fields.contains(path) && isOffGlobe(shape)) {
                lost.add(path);
                return null;
            }
            if (!(value instanceof List<?> items)) {
                return value;
            }
            List<@Nullable Object> left = new ArrayList<>(items.size());
            for (Object item : items) {
                if (type instanceof RowType row) {
                    RowType.Field field = row.fields().get(left.size());
                    left.add(
                            item instanceof Geometry || item instanceof List
                                    ? withoutStrays(item, field.type(), path + "." + field.name(), lost)
                                    : item);
                } else {
                    left.add(withoutStrays(item, ((ArrayType) type).element(), path, lost));
                }
            }
            return left;
        }

        /** MySQL cannot label such a shape, so its documents bring it with SRID 0. */
        private static boolean isOffGlobe(Geometry shape) {
            Box box = shape.srid() == 0 || shape.srid() == SpatialReferences.WGS84 ? Boxes.planar(shape) : null;
            return box != null && !SpatialReferences.isOnGlobe(box);
        }

        @Override
        public Option<?> option() {
            return FIELDS;
        }

        @Override
        public String label() {
            return "NullOffGlobe";
        }

        @Override
        public String identity() {
            return fields.toString();
        }
    }
}
