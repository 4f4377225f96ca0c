package dev.benchbook.launch;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.benchbook.engine.Event;
import dev.benchbook.engine.Request;
import dev.benchbook.engine.Worker;
import dev.benchbook.text.Json;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Runs a test's experiments in the test's own JVM, since starting a worker takes several times as long as a brief experiment. */
public final class SharedWorker implements BeforeEachCallback, AfterEachCallback {
    @Override
    public void beforeEach(ExtensionContext context) {
        boolean own = context.getRequiredTestMethod().isAnnotationPresent(OwnWorker.class)
                || context.getRequiredTestClass().isAnnotationPresent(OwnWorker.class);
        Launcher.standIn = own ? null : SharedWorker::perform;
    }

    @Override
    public void afterEach(ExtensionContext context) {
        Launcher.standIn = null;
    }

    private static Event perform(Request request, ProgressBar bar) {
        Thread caller = Thread.currentThread();
        Event last = null;
        try {
            last = Worker.perform(
                    Json.MAPPER.readValue(Json.write(request), Request.class),
                    event -> bar.show((Event.Progress) event),
                    _ -> caller.interrupt());
            return last;
        } catch (InterruptedException | JsonProcessingException e) {
            throw new AssertionError("A test that interrupts or aborts a run needs @OwnWorker.", e);
        } finally {
            bar.end(last instanceof Event.Done done ? done.note() : "");
        }
    }
}
