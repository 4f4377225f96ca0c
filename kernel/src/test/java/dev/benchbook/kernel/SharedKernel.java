package dev.benchbook.kernel;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** One kernel for all the tests of a class. */
abstract class SharedKernel {
    @TempDir
    static Path folder;

    static Kernel kernel;

    @BeforeAll
    static void start() throws IOException {
        kernel = new Kernel(folder, "-Xmx256m", "-XX:+UseSerialGC", "-XX:+UseCountedLoopSafepoints");
    }

    @AfterAll
    static void stop() {
        kernel.close();
    }
}
