package dev.benchbook.slice;

/** Internal. The ways in which a load's slice can end. */
public enum SliceEnd {
    /** The load finishes the operations that are under way, and starts no more. */
    BY_ITSELF,
    /** Its processes are stopped by SIGSTOP in the middle of their work. */
    BY_FREEZING
}
