package rhumb.engine.secret;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.flink.util.InstantiationUtil.ClassLoaderObjectInputStream;
import org.jspecify.annotations.Nullable;

/** An object of a job's graph. It travels without its secrets, and the process that first uses it puts its own in. */
public final class Shipped<T> implements Supplier<T>, Serializable {
    private static final long serialVersionUID = 1;

    /** Stands for a text. Each part is a piece of it, or the number of a {@link SecretUse}. */
    private record Gaps(List<Object> parts) implements Serializable {}

    private final transient @Nullable Shipping shipping;
    private transient @Nullable T value;

    /** In transit, either this or the bytes. */
    private @Nullable T whole;

    private byte @Nullable [] bytes;
    private final List<SecretUse> uses = new ArrayList<>();

    Shipped(T value, @Nullable Shipping shipping) {
        this.value = value;
        this.shipping = shipping;
        whole = shipping == null ? value : null;
    }

    @Override
    public synchronized T get() {
        if (value == null) {
            value = whole == null ? unpack(requireNonNull(bytes)) : whole;
        }
        return value;
    }

    /** A JobManager passes on the bytes that it was sent, so it sends no secret either. */
    private synchronized void writeObject(ObjectOutputStream out) throws IOException {
        if (shipping != null && bytes == null) {
            bytes = pack(shipping);
        }
        out.defaultWriteObject();
    }

    private byte[] pack(Shipping secrets) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(packed) {
            {
                enableReplaceObject(true);
            }

            @Override
            protected Object replaceObject(Object object) {
                List<Object> parts = object instanceof String text ? secrets.partsOf(text) : List.of();
                return parts.isEmpty()
                        ? object
                        : new Gaps(parts.stream().map(Shipped.this::numbered).toList());
            }
        }) {
            out.writeObject(value);
        }
        return packed.toByteArray();
    }

    /** The uses stay outside the bytes, where a secret could be found in their own names. */
    private Object numbered(Object part) {
        if (part instanceof SecretUse use) {
            uses.add(use);
            return uses.size() - 1;
        }
        return part;
    }

    @SuppressWarnings("unchecked")
    private T unpack(byte[] packed) {
        Map<SecretReference, String> read = new HashMap<>();
        List<String> texts = uses.stream()
                .map(use ->
                        use.textOf(read.computeIfAbsent(use.reference(), reference -> reference.read(System.getenv()))))
                .toList();
        try (var in =
                new ClassLoaderObjectInputStream(new ByteArrayInputStream(packed), Shipped.class.getClassLoader()) {
                    {
                        enableResolveObject(true);
                    }

                    @Override
                    protected Object resolveObject(Object object) {
                        return object instanceof Gaps gaps
                                ? gaps.parts().stream()
                                        .map(part -> part instanceof Integer use ? texts.get(use) : (String) part)
                                        .collect(Collectors.joining())
                                : object;
                    }
                }) {
            return (T) in.readObject();
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalStateException("cannot read a step of the job", e);
        }
    }
}
