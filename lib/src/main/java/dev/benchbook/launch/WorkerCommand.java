package dev.benchbook.launch;

import dev.benchbook.worker.Request;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The command that a worker process reads at startup, as JSON. */
record WorkerCommand(Kind kind, @Nullable Request request, Route.@Nullable Queue queue, List<String> jobs) {
    enum Kind {
        PERFORM,
        SUBMIT,
        WATCH,
        CANCEL,
        FORGET,
        STATUS
    }
}
