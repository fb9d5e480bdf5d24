package rhumb.connector.mysql.value;

import rhumb.core.geometry.Geometry;

/** The spatial types: a little-endian SRID and then WKB, on both paths. */
final class GeometryConverter implements Converter {
    private static final int SRID_BYTES = 4;
    private static final int WKB_HEADER_BYTES = 5;

    @Override
    public Geometry fromText(byte[] bytes, int offset, int length) {
        if (length < SRID_BYTES + WKB_HEADER_BYTES) {
            throw new BadValueException("holds " + length + " bytes, too few for an SRID and a shape.\n"
                    + "  Adding a NOT NULL spatial column leaves such values in the existing rows: UPDATE them.");
        }
        return new Geometry(
                Bytes.littleEndian(bytes, offset, SRID_BYTES), bytes, offset + SRID_BYTES, length - SRID_BYTES);
    }
}
