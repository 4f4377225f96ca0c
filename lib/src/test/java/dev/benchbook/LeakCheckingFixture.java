package dev.benchbook;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.testing.Traces;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Also fails a test that leaves anything behind on the machine. */
public abstract class LeakCheckingFixture extends ExperimentFixture {
    private List<String> before;

    @BeforeEach
    void look() {
        before = Traces.all();
    }

    @AfterEach
    protected void nothingIsLeft() {
        assertThat(Traces.all()).isEqualTo(before);
    }
}
