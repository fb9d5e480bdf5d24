package rhumb.connector.mysql.value;

import java.util.function.IntFunction;

/** ENUM and SET, as the labels that SELECT shows. The binlog holds an ordinal or a bit mask. */
record LabelConverter(boolean set, int count, IntFunction<String> labels) implements TextConverter {
    @Override
    public String fromBinlog(byte[] bytes, int offset, int length) {
        long stored = Bytes.littleEndian(bytes, offset, length);
        if (!set) {
            // Ordinal 0 is what a lenient sql_mode stores for a value that is no member.
            return stored == 0 ? "" : label((int) stored - 1);
        }
        StringBuilder members = new StringBuilder();
        for (long rest = stored; rest != 0; rest &= rest - 1) {
            members.append(members.isEmpty() ? "" : ",").append(label(Long.numberOfTrailingZeros(rest)));
        }
        return members.toString();
    }

    private String label(int index) {
        if (index >= count) {
            throw new BadValueException("holds member " + (index + 1) + ", and its type has only " + count + ".\n  "
                    + TableMapLayout.DRIFT_REMEDY);
        }
        return labels.apply(index);
    }
}
