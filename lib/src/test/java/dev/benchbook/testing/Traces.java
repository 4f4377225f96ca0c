package dev.benchbook.testing;

import dev.benchbook.host.Directories;
import dev.benchbook.host.Host;
import dev.benchbook.host.HugePagePool;
import dev.benchbook.text.QuietFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** All that an experiment could leave behind. What the forks share counts only in a test that has the {@link WholeMachine}. */
public final class Traces {
    private Traces() {}

    public static List<String> all() {
        return Stream.of(
                        folders(Directories.scratch()),
                        folders(Directories.sockets()),
                        processes(),
                        MachineTurn.isHeld() ? shared() : Stream.<String>empty())
                .flatMap(part -> part)
                .toList();
    }

    public static List<String> pools() {
        return HugePagePool.sizes(Host.LOCAL).stream()
                .map(size -> size + ": " + new HugePagePool(Host.LOCAL, size, null).size())
                .toList();
    }

    private static Stream<String> folders(Path parent) {
        return QuietFiles.list(parent, "benchbook-\\p{XDigit}{8}-.*").stream();
    }

    /** Workers with this fork's scratch directory, and whatever names a folder in it or runs there. */
    private static Stream<String> processes() {
        String scratch = Directories.scratch() + "/benchbook-";
        return ProcessHandle.allProcesses()
                .filter(process -> {
                    String line = process.info().commandLine().orElse("");
                    return line.contains(scratch)
                            || directory(process).startsWith(scratch)
                            || (line.contains("launch.WorkerMain") && isOurs(process));
                })
                .map(process -> process.pid() + " " + process.info().command().orElse(""));
    }

    private static String directory(ProcessHandle process) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/" + process.pid() + "/cwd"))
                    .toString();
        } catch (IOException e) {
            return "";
        }
    }

    private static boolean isOurs(ProcessHandle process) {
        String own = System.getenv("BENCHBOOK_SCRATCH");
        return own == null
                || Host.LOCAL
                        .read("/proc/" + process.pid() + "/environ")
                        .orElse("")
                        .contains("BENCHBOOK_SCRATCH=" + own + "\0");
    }

    private static Stream<String> shared() {
        // Every running server has a SysV segment. One that was left has no process attached, in the seventh column.
        return Stream.of(
                        pools().stream(),
                        folders(Directories.ramDrive()),
                        Host.LOCAL
                                .read("/proc/sysvipc/shm")
                                .orElse("")
                                .lines()
                                .filter(line -> line.strip().split(" +")[6].equals("0")),
                        Host.LOCAL.setting("/sys/kernel/mm/transparent_hugepage/shmem_enabled").stream(),
                        Host.LOCAL.setting("/proc/sys/vm/hugetlb_shm_group").stream())
                .flatMap(part -> part);
    }
}
