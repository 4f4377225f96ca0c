package dev.benchbook.launch;

import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Runs a test's experiments in the test's own JVM, since starting a worker takes several times as long as a brief experiment. */
public final class SharedWorker implements BeforeEachCallback, AfterEachCallback {
    @Override
    public void beforeEach(ExtensionContext context) {
        boolean own = context.getRequiredTestMethod().isAnnotationPresent(OwnWorker.class)
                || context.getRequiredTestClass().isAnnotationPresent(OwnWorker.class);
        System.setProperty(Launcher.SHARED_WORKER, Boolean.toString(!own));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        System.clearProperty(Launcher.SHARED_WORKER);
    }
}
