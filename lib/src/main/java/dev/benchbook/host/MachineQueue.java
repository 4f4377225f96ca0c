package dev.benchbook.host;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.benchbook.failure.Require;
import dev.benchbook.process.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * Internal. A place in the queue for the machine's lock, which is served in the order of arrival.
 *
 * <p>A place is a read lock on one byte of the lock's directory, whose offset is the time of arrival. Any user can take and see such
 * locks, and Linux drops them when their holder dies. The queue only orders those who try for the machine's lock; that alone keeps runs apart.
 */
public final class MachineQueue implements AutoCloseable {
    private static final int READ_ONLY_AND_CLOSED_ON_EXEC = 0x80000;
    private static final int F_OFD_GETLK = 36;
    private static final int F_OFD_SETLK = 37;
    private static final short F_RDLCK = 0;
    private static final short F_WRLCK = 1;
    private static final short F_UNLCK = 2;
    private static final int LOCK_SH_NB = 1 | 4;
    private static final int LOCK_UN = 8;

    /** In a struct flock. */
    private static final int START = 8;

    private static final int LENGTH = 16;
    private static final int STRUCT_BYTES = 32;

    private final int descriptor;
    private final long ticket;

    private MachineQueue(int descriptor, long ticket) {
        this.descriptor = descriptor;
        this.ticket = ticket;
    }

    /** Several processes that give the same time share one place, which lasts until the last has left it. */
    public static MachineQueue join(Instant arrived) {
        return join(Directories.lock(), arrived);
    }

    static MachineQueue join(Path directory, Instant arrived) {
        try (Arena arena = Arena.ofConfined()) {
            int descriptor =
                    Libc.call("open", arena.allocateFrom(directory.toString()).address(), READ_ONLY_AND_CLOSED_ON_EXEC);
            Require.that(
                    descriptor >= 0,
                    "Cannot open " + directory
                            + ", whose lock an experiment holds. Name a folder that exists in BENCHBOOK_LOCK.");
            MachineQueue place = new MachineQueue(descriptor, ChronoUnit.MICROS.between(Instant.EPOCH, arrived));
            place.control(F_OFD_SETLK, F_RDLCK, place.ticket, 1);
            return place;
        }
    }

    /** How many arrived earlier, and are still waiting or running. */
    int ahead() {
        return between(0, ticket);
    }

    private int between(long from, long to) {
        long found = from < to ? control(F_OFD_GETLK, F_WRLCK, from, to - from) : -1;
        return found < from ? 0 : between(from, found) + 1 + between(found + 1, to);
    }

    /** Returns the offset of a lock that is in the way, or -1. */
    private long control(int command, short type, long start, long length) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment lock = arena.allocate(STRUCT_BYTES, Long.BYTES);
            lock.set(JAVA_SHORT, 0, type);
            lock.set(JAVA_LONG, START, start);
            lock.set(JAVA_LONG, LENGTH, length);
            return Libc.call("fcntl", descriptor, command, lock.address()) < 0 || lock.get(JAVA_SHORT, 0) == F_UNLCK
                    ? -1
                    : lock.get(JAVA_LONG, START);
        }
    }

    /** Whether nobody holds the machine's lock. */
    boolean isMachineFree() {
        return Libc.call("flock", descriptor, LOCK_SH_NB) == 0 && Libc.call("flock", descriptor, LOCK_UN) == 0;
    }

    @Override
    public void close() {
        Libc.call("close", descriptor);
    }
}
