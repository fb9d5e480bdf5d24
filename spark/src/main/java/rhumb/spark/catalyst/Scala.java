package rhumb.spark.catalyst;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import scala.PartialFunction;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Java's collections and functions as Spark's Scala takes them, and back. */
final class Scala {
    private Scala() {}

    static <T> Seq<T> seq(List<? extends T> elements) {
        return CollectionConverters.asScala(List.<T>copyOf(elements)).toList();
    }

    static <T> List<T> list(scala.collection.Seq<T> elements) {
        return new ArrayList<>(CollectionConverters.asJava(elements));
    }

    static <T, R> Seq<R> mapped(Seq<T> elements, Function<T, R> change) {
        return seq(list(elements).stream().map(change).toList());
    }

    static scala.collection.immutable.Map<String, String> map(Map<String, String> entries) {
        return scala.collection.immutable.Map.from(CollectionConverters.asScala(entries));
    }

    /** A rule for a tree's nodes, which returns those that it has no change for. */
    static <T> PartialFunction<T, T> everywhere(UnaryOperator<T> rule) {
        return PartialFunction.fromFunction(rule::apply);
    }
}
