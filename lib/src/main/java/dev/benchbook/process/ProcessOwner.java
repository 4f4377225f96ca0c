package dev.benchbook.process;

import java.util.List;

/** Internal. Ensures that child processes are terminated once they are no longer needed. */
public interface ProcessOwner {
    /** A resource that is held until it is closed. */
    interface Lease extends AutoCloseable {
        @Override
        void close();
    }

    /**
     * Takes ownership of a process. Closing the lease sends it {@code signal}, then kills it and its descendants if
     * they remain.
     */
    Lease adopt(Pid pid, int signal);

    /** A list of processes that is cheap to append to. Closing it kills those that are still alive. */
    interface Register extends Lease {
        void add(List<Pid> pids);
    }

    Register register();
}
