package dev.benchbook.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.opentest4j.TestAbortedException;

class SkipPolicyTest {
    @Test
    void onlyAListedTestMayBeSkippedAndOnlyForItsReason(@TempDir Path folder) throws IOException {
        String list = Files.writeString(folder.resolve("list"), "# why\nA.b: no moon\n")
                .toString();
        Throwable skip = new TestAbortedException("Assumption failed: no moon");
        assertThat(SkipPolicy.judge("A.b", skip, list)).isSameAs(skip);
        assertThat(SkipPolicy.judge("A.c", skip, "")).isSameAs(skip);
        assertThat(SkipPolicy.judge("A.c", skip, list)).isInstanceOf(AssertionError.class);
        assertThat(SkipPolicy.judge("A.b", new TestAbortedException("no sun"), list))
                .isInstanceOf(AssertionError.class);
    }
}
