package dev.benchbook.failure;

import dev.benchbook.model.BenchbookException;

/** Internal. A commit does not build, or a patch does not apply to it. */
public final class BuildFailure extends BenchbookException {
    private static final long serialVersionUID = 1;

    private final String commit;

    public BuildFailure(String message, String commit) {
        super(message);
        this.commit = commit;
    }

    public String commit() {
        return commit;
    }
}
