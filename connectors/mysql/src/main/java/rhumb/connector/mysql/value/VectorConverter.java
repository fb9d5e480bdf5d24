package rhumb.connector.mysql.value;

import java.util.List;

/** VECTOR: little-endian floats, on both paths. */
final class VectorConverter implements Converter {
    @Override
    public List<Float> fromText(byte[] bytes, int offset, int length) {
        Float[] elements = new Float[length / Float.BYTES];
        for (int i = 0; i < elements.length; i++) {
            elements[i] = Float.intBitsToFloat((int) Bytes.littleEndian(bytes, offset + i * Float.BYTES, Float.BYTES));
        }
        return List.of(elements);
    }
}
