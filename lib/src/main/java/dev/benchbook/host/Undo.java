package dev.benchbook.host;

import static java.time.Duration.ofSeconds;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.benchbook.failure.Require;
import dev.benchbook.process.Command;
import dev.benchbook.process.Libc;
import dev.benchbook.process.Pid;
import dev.benchbook.process.ProcessOwner;
import dev.benchbook.process.Watchdog;
import dev.benchbook.store.StoredFile;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A journal entry: how to undo one change. Repeating an undo after a crash is safe; see {@link #applyOnce}. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Undo.HostSetting.class, name = "Knob"),
    @JsonSubTypes.Type(value = Undo.Started.class, name = "Started"),
    @JsonSubTypes.Type(value = Undo.Frozen.class, name = "Frozen"),
    @JsonSubTypes.Type(value = Undo.Marked.class, name = "Marked"),
    @JsonSubTypes.Type(value = Undo.Folder.class, name = "Folder"),
    @JsonSubTypes.Type(value = Undo.Shell.class, name = "Shell"),
    @JsonSubTypes.Type(value = Undo.Queued.class, name = "Queued"),
    @JsonSubTypes.Type(value = Undo.AddedPages.class, name = "AddedPages"),
    @JsonSubTypes.Type(value = Undo.Drafts.class, name = "Drafts")
})
sealed interface Undo {
    void apply();

    /**
     * Applies the undo. One that is not idempotent first calls {@code replace}, to put an idempotent equivalent in the
     * journal.
     */
    default void applyOnce(Consumer<Undo> replace) {
        apply();
    }

    /** Whether the entry still applies after a reboot. */
    default boolean outlastsBoot() {
        return this instanceof Folder || this instanceof Drafts || this instanceof Queued || this instanceof Frozen;
    }

    /**
     * Pages that were added to a pool. Others may have resized the pool since, so the undo subtracts them from its
     * current size.
     */
    record AddedPages(String root, long pageSize, @Nullable Integer node, long pages) implements Undo {
        @Override
        public void apply() {
            applyOnce(_ -> {});
        }

        @Override
        public void applyOnce(Consumer<Undo> replace) {
            HugePagePool pool = new HugePagePool(new Host(Path.of(root)), pageSize, node);
            try (ProcessOwner.Lease _ = pool.lock()) {
                Undo exact = pool.resizeTo(Math.max(0, pool.size() - pages));
                replace.accept(exact);
                exact.apply();
            }
        }

        @Override
        public String toString() {
            return "gave back " + new HugePagePool(Host.LOCAL, pageSize, node).describe(pages);
        }
    }

    /** A directory in which a kill may have left a partial file. */
    record Drafts(String path) implements Undo {
        @Override
        public void apply() {
            StoredFile.removeDrafts(Path.of(path), "");
        }

        @Override
        public String toString() {
            return "removed half-written files from " + path;
        }
    }

    /** A host setting and its original value. */
    record HostSetting(String root, String path, String value) implements Undo {
        @Override
        public void apply() {
            Host host = new Host(Path.of(root));
            if (!host.setting(path).equals(Optional.of(value))) {
                new HostSettings(host).write(path, value);
            }
        }

        @Override
        public String toString() {
            return "set " + path + " back to " + value;
        }
    }

    /** A process, with its descendants and the SysV segments that it created. {@code since} is in epoch seconds. */
    record Started(Pid pid, int signal, long since) implements Undo {
        private static final int IPC_RMID = 0;

        @Override
        public void apply() {
            List<Pid> family =
                    Stream.concat(Stream.of(pid), pid.descendants().stream()).toList();
            family.forEach(member -> member.signal(Libc.SIGCONT));
            if (signal == Libc.SIGKILL && pid.alive()) {
                Libc.kill(
                        -pid.number(),
                        signal); // its process group, with any process that was started since the listing
            }
            pid.signal(signal);
            if (signal == Libc.SIGKILL || !Pid.awaitGone(family, ofSeconds(2))) {
                kill(family);
            }
            if (Pid.of(pid.number()).filter(other -> !other.equals(pid)).isEmpty()) {
                removeSegments();
            }
        }

        /** The columns of /proc/sysvipc/shm are key, shmid, perms, size, cpid, ..., and ctime at index 13. */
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

    /** Processes that may have been stopped. The file has a line for each: its PID and its start time in that boot. */
    record Frozen(String path, String boot) implements Undo {
        @Override
        public void apply() {
            if (boot.equals(JournalReplay.boot())) {
                kill(Pattern.compile("(?m)^(\\d+) (\\d+)$")
                        .matcher(Host.LOCAL.read(path).orElse(""))
                        .results()
                        .map(line -> new Pid(Long.parseLong(line.group(1)), Long.parseLong(line.group(2))))
                        .toList());
            }
            new File(path).delete();
        }

        @Override
        public String toString() {
            return "ended the processes that had been frozen";
        }
    }

    /** The processes that have this value of {@link #VARIABLE}, which even one that has detached itself inherits. */
    record Marked(String value) implements Undo {
        static final String VARIABLE = "BENCHBOOK_OWNER";

        @Override
        public void apply() {
            for (List<Pid> found = find(); !found.isEmpty(); found = find()) {
                kill(found);
            }
        }

        private List<Pid> find() {
            return ProcessHandle.allProcesses()
                    .filter(process -> Host.LOCAL
                            .read("/proc/" + process.pid() + "/environ")
                            .orElse("")
                            .contains(VARIABLE + "=" + value))
                    .flatMap(process -> Pid.of(process.pid()).stream())
                    .toList();
        }

        @Override
        public String toString() {
            return "ended the processes that a command had left";
        }
    }

    /** A scratch directory, and any orphaned server process whose working directory is inside it. */
    record Folder(String path) implements Undo {
        @Override
        public void apply() {
            kill(ProcessHandle.allProcesses()
                    .map(ProcessHandle::pid)
                    .filter(this::isServerHere)
                    .flatMap(number -> Pid.of(number).stream())
                    .toList());
            Command.of("rm", "-rf", "--one-file-system", "--", path)
                    .within(Watchdog.BULK)
                    .attempt()
                    .orFail("remove " + path);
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

    /** The user's command that undoes a custom treatment. If it fails it is dropped, so that it does not run at some unexpected later time. */
    record Shell(String name, String command, String directory) implements Undo {
        @Override
        public void apply() {
            applyOnce(_ -> {});
        }

        @Override
        public void applyOnce(Consumer<Undo> replace) {
            Command.Finished finished = HostCommands.run(command, directory, Command::attempt);
            if (finished.status() != 0) {
                replace.accept(new Shell(name, ":", "/"));
            }
            finished.orFail("undo \"" + name + "\". Take it back by hand; the command was: " + command);
        }

        @Override
        public String toString() {
            return "undid \"" + name + "\"";
        }
    }

    /** The Slurm jobs that have this name, on these clusters or else on the local one. */
    record Queued(String name, @Nullable String clusters) implements Undo {
        @Override
        public void apply() {
            // Without Slurm there are none. A status cannot tell that from a scancel that was killed as it started.
            Command.of(
                            "sh",
                            "-c",
                            "if command -v scancel; then exec scancel \"$@\"; fi",
                            "sh",
                            "--quiet",
                            "--name=" + name,
                            clusters == null ? List.of() : "--clusters=" + clusters)
                    .attempt()
                    .orFail("cancel the Slurm jobs named " + name);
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
