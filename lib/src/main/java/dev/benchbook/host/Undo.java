package dev.benchbook.host;

import static java.time.Duration.ofSeconds;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.benchbook.model.Require;
import dev.benchbook.process.Command;
import dev.benchbook.process.Libc;
import dev.benchbook.process.Pid;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A line of the journal: how to take back one change. Taking it back twice does no harm. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Undo.Knob.class, name = "Knob"),
    @JsonSubTypes.Type(value = Undo.Started.class, name = "Started"),
    @JsonSubTypes.Type(value = Undo.Folder.class, name = "Folder"),
    @JsonSubTypes.Type(value = Undo.Queued.class, name = "Queued")
})
sealed interface Undo {
    void apply();

    /** A host setting, and the value that was read from it. */
    record Knob(String root, String path, String value) implements Undo {
        @Override
        public void apply() {
            new Knobs(new Host(Path.of(root))).write(path, value);
        }

        @Override
        public String toString() {
            return "set " + path + " back to " + value;
        }
    }

    /** A process, with its descendants and the SysV segments that it made. {@code since} is in seconds of the epoch. */
    record Started(Pid pid, int signal, long since) implements Undo {
        private static final int IPC_RMID = 0;

        @Override
        public void apply() {
            List<Pid> family =
                    Stream.concat(Stream.of(pid), pid.descendants().stream()).toList();
            family.forEach(member -> member.signal(Libc.SIGCONT));
            pid.signal(signal);
            if (signal == Libc.SIGKILL || !Pid.awaitGone(family, ofSeconds(2))) {
                kill(family);
            }
            if (Pid.of(pid.number()).filter(other -> !other.equals(pid)).isEmpty()) {
                removeSegments();
            }
        }

        /** The columns are key, id, mode, size, creator, ..., and at 13 the time of creation. */
        private void removeSegments() {
            Host.LOCAL
                    .read("/proc/sysvipc/shm")
                    .orElse("")
                    .lines()
                    .skip(1)
                    .map(line -> line.strip().split("\\s+"))
                    .filter(segment ->
                            Long.parseLong(segment[4]) == pid.number() && Long.parseLong(segment[13]) >= since - 1)
                    .forEach(segment -> Libc.call("shmctl", Long.parseLong(segment[1]), IPC_RMID));
        }

        @Override
        public String toString() {
            return "ended process " + pid.number();
        }
    }

    /** A scratch folder, with any server process that has lost its postmaster and still works in it. */
    record Folder(String path) implements Undo {
        @Override
        public void apply() {
            kill(ProcessHandle.allProcesses()
                    .map(ProcessHandle::pid)
                    .filter(this::isServerHere)
                    .flatMap(number -> Pid.of(number).stream())
                    .toList());
            Command.of("rm", "-rf", "--one-file-system", "--", path).attempt().orFail("remove " + path);
        }

        private boolean isServerHere(long pid) {
            try {
                return Files.readSymbolicLink(Path.of("/proc/" + pid + "/cwd")).startsWith(path)
                        && Host.LOCAL.read("/proc/" + pid + "/comm").equals(Optional.of("postgres"));
            } catch (IOException e) {
                return false;
            }
        }

        @Override
        public String toString() {
            return "removed " + path;
        }
    }

    /** The Slurm jobs that have this name. */
    record Queued(String name) implements Undo {
        @Override
        public void apply() {
            Command.Finished cancelled =
                    Command.of("scancel", "--quiet", "--name=" + name).attempt();
            if (cancelled.status() != 127) {
                cancelled.orFail("cancel the Slurm jobs named " + name);
            } // without Slurm there are none
        }

        @Override
        public String toString() {
            return "cancelled the Slurm jobs named " + name;
        }
    }

    private static void kill(List<Pid> pids) {
        pids.forEach(pid -> pid.signal(Libc.SIGKILL));
        Require.that(
                Pid.awaitGone(pids, ofSeconds(30)),
                "Some of the processes " + pids.stream().map(Pid::number).toList() + " do not end, though killed.");
    }
}
