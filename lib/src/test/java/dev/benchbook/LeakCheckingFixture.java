package dev.benchbook;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Also fails a test that leaves anything behind on the machine. */
public abstract class LeakCheckingFixture extends ExperimentFixture {
    private List<String> before;

    @BeforeEach
    void look() {
        before = traces();
    }

    @AfterEach
    protected void nothingIsLeft() {
        assertThat(traces()).isEqualTo(before);
    }
}
