package dev.benchbook.system;

/** Internal. Offered by a system that learns what it needs from one run of its load. */
public interface Rehearsal {
    /** Starts an instance without changes to the host, unless an equal variant has had one, and has the load run on it. */
    void rehearse(Preparation preparation, Performer load);

    interface Performer {
        /**
         * Runs the load once on an instance that offers this. It calls {@code begins} after the load's untimed steps, and the other now and
         * then from there on. Returns the seconds of CPU time that the load took.
         */
        double run(Capabilities instance, Runnable begins, Runnable meanwhile);
    }
}
