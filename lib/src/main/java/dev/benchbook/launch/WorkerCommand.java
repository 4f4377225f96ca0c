package dev.benchbook.launch;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.engine.Request;
import dev.benchbook.host.InputFiles;
import dev.benchbook.text.Privacy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The command that a worker process reads at startup, as JSON. It has {@code files} if the worker may not see the notebook's own. */
record WorkerCommand(
        Kind kind,
        @Nullable Request request,
        Route.@Nullable Queue queue,
        List<String> jobs,
        InputFiles.@Nullable Copies files,
        List<String> homes) {
    WorkerCommand {
        homes = requireNonNullElse(homes, Privacy.authorsHomes());
    }

    WorkerCommand(
            Kind kind,
            @Nullable Request request,
            Route.@Nullable Queue queue,
            List<String> jobs,
            InputFiles.@Nullable Copies files) {
        this(kind, request, queue, jobs, files, Privacy.authorsHomes());
    }

    /** One that is about jobs, and runs nothing. */
    static WorkerCommand about(Kind kind, List<String> jobs) {
        return new WorkerCommand(kind, null, null, jobs, null);
    }

    WorkerCommand with(InputFiles.Copies copies) {
        return new WorkerCommand(kind, request, queue, jobs, copies);
    }

    enum Kind {
        PERFORM,
        SUBMIT,
        WATCH,
        CANCEL,
        FORGET,
        STATUS
    }
}
