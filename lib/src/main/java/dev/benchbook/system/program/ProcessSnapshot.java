package dev.benchbook.system.program;

import dev.benchbook.host.Mapping;
import dev.benchbook.system.ProcessView;
import dev.benchbook.text.QuietFiles;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The /proc files of one of a program's processes, as they were at one moment. */
record ProcessSnapshot(Map<String, String> files) implements ProcessView {
    /** Empty if the process was starting or ending, and had no memory of its own. */
    static Optional<ProcessSnapshot> of(long pid) {
        return Optional.of(new ProcessSnapshot(Stream.of("environ", "status", "numa_maps", "maps", "smaps")
                        .collect(Collectors.toMap(
                                name -> name,
                                name -> QuietFiles.read(Path.of("/proc/" + pid + "/" + name))
                                        .orElse("")))))
                .filter(snapshot ->
                        !snapshot.environ().isEmpty() && !snapshot.mappings().isEmpty());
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
