package dev.benchbook.kernel;

import static java.time.Duration.ofMinutes;
import static org.awaitility.Awaitility.await;

import dev.benchbook.testing.Traces;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;

/** A kernel that runs experiments in its own JVM, and must leave nothing behind. */
@Tag("server")
abstract class MeasuringKernel extends SharedKernel {
    private static List<String> before;

    @BeforeAll
    static void needsAServer() {
        before = Traces.all();
        Terminal.assumePostgres();
        kernel.value("System.setProperty(\"benchbook.sharedWorker\", \"true\");");
    }

    @AfterAll
    static void theKernelsOwnServerEndsWithIt() {
        kernel.close();
        await().atMost(ofMinutes(1)).until(() -> Traces.all().equals(before));
    }
}
