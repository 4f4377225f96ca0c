package dev.benchbook.kernel;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/** One kernel for all the tests of a class. */
abstract class SharedKernel {
    @TempDir
    static Path folder;

    static Kernel kernel;

    @BeforeAll
    static void start(TestInfo tests) throws IOException {
        // Optimised loops matter to tests of the kernel itself.
        String jit = tests.getTags().contains("server") ? Kernel.WITHOUT_C2 : "-XX:+UseCountedLoopSafepoints";
        kernel = new Kernel(folder, "-Xmx256m", "-XX:+UseSerialGC", jit);
    }

    @AfterAll
    static void stop() {
        kernel.close();
    }
}
