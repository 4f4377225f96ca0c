package dev.benchbook.process;

import java.util.List;

/** Internal. Whoever sees to it that a child process does not outlive its purpose. */
public interface ProcessOwner {
    /** Something held until it is closed. */
    interface Lease extends AutoCloseable {
        @Override
        void close();
    }

    /** Takes on a process. Closing the lease ends it and its descendants, first by {@code signal}. */
    Lease adopt(Pid pid, int signal);

    /** A list that grows cheaply. Closing it kills those of its processes that are still there. */
    interface Register extends Lease {
        void add(List<Pid> pids);
    }

    Register register();
}
