package dev.benchbook.load.pgbench;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransactionLogTest {
    @ParameterizedTest
    @CsvSource({"8, 0, 1.000000", "8, 1000, 1.000000", "8, 40000, 0.100000", "60, 40000, 0.050000"})
    void aFastOrLongLoadIsSampled(int seconds, double tps, String share) {
        assertThat(new TransactionLog(Path.of("")).options(ofSeconds(seconds), tps))
                .contains("--sampling-rate=" + share);
    }
}
