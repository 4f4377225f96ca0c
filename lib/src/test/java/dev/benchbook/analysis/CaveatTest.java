package dev.benchbook.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.diagnostic.Concern;
import dev.benchbook.diagnostic.Diagnostic;
import dev.benchbook.report.Caveat;
import java.util.List;
import org.junit.jupiter.api.Test;

class CaveatTest {
    private static final Diagnostic BUSY = Diagnostic.of(Concern.OTHER_LOAD, 1.5);

    @Test
    void aConcernThatInvalidatesOneVariantIsNotAWarningForThatOne() {
        List<Caveat> caveats =
                Caveat.of(List.of(BUSY.about("B"), BUSY.about("C").invalid()));

        assertThat(caveats)
                .extracting(caveat -> caveat.line().substring(0, 11))
                .containsExactly("Invalid: C:", "Warning: B:");
    }

    @Test
    void aProblemIsNotRepeatedAsAWarning() {
        assertThat(Caveat.of(List.of(BUSY.about("B"), BUSY.about("B").invalid())))
                .extracting(Caveat::heading)
                .containsExactly("Invalid");
    }
}
