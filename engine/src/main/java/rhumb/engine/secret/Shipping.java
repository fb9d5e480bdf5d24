package rhumb.engine.secret;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.ClassUtils;
import org.apache.flink.api.connector.sink2.Sink;
import org.jspecify.annotations.Nullable;
import rhumb.spi.option.Options;
import rhumb.spi.option.Setting;

/**
 * Takes secrets out of the objects that go to a cluster. It works on their texts as they are serialized, so a connector need
 * not know of it.
 */
public final class Shipping {
    /** For a job that stays in this process. */
    public static final Shipping NONE = new Shipping(List.of());

    /** The options' own texts, in which the place of each secret is known. */
    private final IdentityHashMap<String, List<Object>> known = new IdentityHashMap<>();

    /** What to look for in the texts that connectors have made of those. */
    private final Map<String, SecretUse> sought = new HashMap<>();

    private final Map<SecretReference, String> values = new HashMap<>();
    private final Pattern anySought;

    public Shipping(List<Options> options) {
        options.forEach(each -> each.scalars().forEach(this::note));
        anySought = Pattern.compile(sought.keySet().stream()
                .sorted(Comparator.comparing(text -> -text.length()))
                .map(text -> Pattern.quote(text) + "|")
                .collect(Collectors.joining("", "", "(?!)")));
    }

    /** Whether a part of the text is a secret that each process reads for itself. */
    public static boolean defers(Setting.Scalar scalar) {
        return scalar.fillings().stream()
                .anyMatch(filling -> SecretReference.parse(filling.variable()).isPresent());
    }

    private void note(Setting.Scalar scalar) {
        List<Object> parts = new ArrayList<>();
        int end = 0;
        for (Setting.Filling filling : scalar.fillings()) {
            Optional<SecretReference> reference = SecretReference.parse(filling.variable());
            String value = filling.value();
            if (reference.isPresent() && !value.isEmpty()) {
                SecretUse use = SecretUse.certain(reference.get());
                parts.addAll(List.of(scalar.text().substring(end, filling.start()), use));
                end = filling.end();
                known.put(value, List.of(use));
                values.put(reference.get(), value);
                SecretUse found = SecretUse.found(reference.get(), value);
                sought.put(value, found);
                sought.putIfAbsent(found.inUrl().textOf(value), found.inUrl());
            }
        }
        if (end > 0) {
            parts.add(scalar.text().substring(end));
            known.put(scalar.text(), parts);
        }
    }

    public <T> Shipped<T> of(T value) {
        return new Shipped<>(value, values.isEmpty() ? null : this);
    }

    /** Flink puts a sink into its operators and into the serializers of its commits, so it is given one that ships itself. */
    @SuppressWarnings("unchecked")
    public <T> Sink<T> standInFor(Sink<T> sink) {
        Class<?>[] abilities = ClassUtils.getAllInterfaces(sink.getClass()).stream()
                .filter(type -> type.getName().startsWith("org.apache.flink."))
                .toArray(Class<?>[]::new);
        return values.isEmpty()
                ? sink
                : (Sink<T>) Proxy.newProxyInstance(Shipping.class.getClassLoader(), abilities, new Forwarder(of(sink)));
    }

    private record Forwarder(Shipped<?> target) implements InvocationHandler, Serializable {
        @Override
        public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
            try {
                return method.invoke(target.get(), arguments);
            } catch (InvocationTargetException e) {
                throw e.getTargetException();
            }
        }
    }

    /** The secrets, as this process has read them. */
    public Map<SecretReference, String> values() {
        return Map.copyOf(values);
    }

    /** The text as plain pieces and {@link SecretUse}s; none where it holds no secret. */
    List<Object> partsOf(String text) {
        List<Object> parts = new ArrayList<>(known.getOrDefault(text, List.of()));
        Matcher secret = anySought.matcher(text);
        if (parts.isEmpty() && secret.find()) {
            int end = 0;
            do {
                parts.addAll(List.of(text.substring(end, secret.start()), requireNonNull(sought.get(secret.group()))));
                end = secret.end();
            } while (secret.find());
            parts.add(text.substring(end));
        }
        return parts;
    }
}
