package dev.benchbook.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.LifecycleMethodExecutionExceptionHandler;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;
import org.opentest4j.TestAbortedException;

/**
 * Where the system property {@code allowed.skips} names a file, a test that skips itself fails unless that file lists it.
 * A line of it is a test's name and its reason, with a colon between them.
 */
public final class SkipPolicy implements TestExecutionExceptionHandler, LifecycleMethodExecutionExceptionHandler {
    static Throwable judge(String test, Throwable thrown, String list) throws IOException {
        if (list.isEmpty() || !(thrown instanceof TestAbortedException)) {
            return thrown;
        }
        boolean allowed = Files.readAllLines(Path.of(list)).stream()
                .map(line -> line.split(": ", 2))
                .anyMatch(line -> line[0].equals(test) && thrown.getMessage().contains(line[1]));
        return allowed ? thrown : new AssertionError(test + " may not be skipped here. " + thrown.getMessage(), thrown);
    }

    @Override
    public void handleTestExecutionException(ExtensionContext context, Throwable thrown) throws Throwable {
        throw judge(
                context.getRequiredTestClass().getSimpleName()
                        + context.getTestMethod()
                                .map(method -> "." + method.getName())
                                .orElse(""),
                thrown,
                System.getProperty("allowed.skips", ""));
    }

    @Override
    public void handleBeforeAllMethodExecutionException(ExtensionContext context, Throwable thrown) throws Throwable {
        handleTestExecutionException(context, thrown);
    }

    @Override
    public void handleBeforeEachMethodExecutionException(ExtensionContext context, Throwable thrown) throws Throwable {
        handleTestExecutionException(context, thrown);
    }
}
