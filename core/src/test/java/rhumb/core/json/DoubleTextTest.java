package rhumb.core.json;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DoubleTextTest {
    private final JsonBuffer ours = new JsonBuffer();
    private final JsonBuffer jacksons = new JsonBuffer();

    @Test
    void decimalsOfEveryLengthAndTheirNeighboursAreWrittenAsJacksonWritesThem() throws IOException {
        Random random = new Random(7);
        for (int i = 0; i < 50_000; i++) {
            long digits = random.nextLong((long) Math.pow(10, 1 + random.nextInt(17)));
            assertSameWithNeighbours(
                    BigDecimal.valueOf(digits, random.nextInt(12)).doubleValue());
        }
    }

    @Test
    void soAreBinaryFractionsOfEveryLengthAmongWhichAreTheTies() throws IOException {
        Random random = new Random(7);
        for (int i = 0; i < 50_000; i++) {
            long bits = Double.doubleToLongBits(Math.scalb(random.nextDouble(1, 2), random.nextInt(-11, 25)));
            assertSameWithNeighbours(Double.longBitsToDouble(bits & (-1L << random.nextInt(53))));
        }
    }

    @Test
    void soAreTheBoundsAndWhatIsNoNumber() throws IOException {
        for (double value :
                new double[] {0, 1e-3, 1, 180, 9_999_999.999_999_99, 1e7, 1e300, Double.NaN, Double.POSITIVE_INFINITY
                }) {
            assertSameWithNeighbours(value);
        }
    }

    private void assertSameWithNeighbours(double middle) throws IOException {
        for (double value : new double[] {middle, -middle, Math.nextUp(middle), Math.nextDown(middle)}) {
            ours.clear();
            jacksons.clear();
            DoubleText.write(value, ours.json());
            jacksons.json().writeNumber(value);
            assertThat(ours.toString()).isEqualTo(jacksons.toString());
        }
    }
}
