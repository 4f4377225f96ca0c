package dev.benchbook.system.program;

import dev.benchbook.host.Host;
import dev.benchbook.host.Mapping;
import dev.benchbook.host.PageSample;
import dev.benchbook.host.TransparentPages;
import dev.benchbook.system.ProcessView;
import dev.benchbook.system.preload.Notes;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The /proc files of one of a program's processes, as they were at one moment. */
record ProcessSnapshot(Map<String, String> files, Optional<PageSample> pages) implements ProcessView {
    /** Empty if the process was starting or ending, and had no memory of its own. */
    static Optional<ProcessSnapshot> of(Host host, long pid) {
        Map<String, String> files = Stream.of("environ", "status", "numa_maps", "maps", "smaps")
                .collect(Collectors.toMap(
                        name -> name,
                        name -> host.read("/proc/" + pid + "/" + name).orElse("")));
        ProcessSnapshot read = new ProcessSnapshot(files, Optional.empty());
        if (read.environ().isEmpty() || read.mappings().isEmpty() || new Notes(read.procFile("maps")).areUnfinished()) {
            return Optional.empty();
        }
        return Optional.of(
                new TransparentPages(host).hasSmaller()
                        ? new ProcessSnapshot(files, PageSample.of(host, pid, read.mappings()))
                        : read);
    }

    @Override
    public String procFile(String name) {
        return files.getOrDefault(name, "") + (name.equals("maps") ? "\n" : "");
    }

    @Override
    public String environ() {
        return procFile("environ");
    }

    @Override
    public List<Mapping> mappings() {
        return Mapping.all(procFile("smaps")).stream()
                .filter(Mapping::anonymous)
                .toList();
    }

    @Override
    public Mapping memory() {
        return Collections.max(mappings(), Comparator.comparingLong(Mapping::resident));
    }
}
