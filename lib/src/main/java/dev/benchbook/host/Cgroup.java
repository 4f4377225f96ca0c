package dev.benchbook.host;

import dev.benchbook.text.Units;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The limits set by this process's cgroups and their ancestors, under cgroup v1 or v2. */
record Cgroup(Host host) {
    private static final String ROOT = "/sys/fs/cgroup";

    /** The bytes left under the tightest memory limit. The page cache is reclaimable, so it does not count as used. */
    Optional<Long> memoryHeadroom() {
        return tightest(
                "memory",
                directory -> headroom(directory, "memory.max", "memory.current")
                        .or(() -> headroom(directory, "memory.limit_in_bytes", "memory.usage_in_bytes"))
                        .map(free -> free
                                + Stream.of("active_file", "inactive_file")
                                        .mapToLong(kind -> host.amount(directory + "/memory.stat", "total_" + kind)
                                                .or(() -> host.amount(directory + "/memory.stat", kind))
                                                .orElse(0L))
                                        .sum()));
    }

    /** The bytes left under the tightest limit on huge pages of this size. */
    Optional<Long> hugePageHeadroom(long pageSize) {
        String name = "hugetlb." + Units.size(pageSize).replace(" ", "").toUpperCase(Locale.ROOT);
        return tightest(
                "hugetlb",
                directory -> Stream.of(
                                headroom(directory, name + ".max", name + ".current"),
                                headroom(directory, name + ".max", name + ".rsvd.current"),
                                headroom(directory, name + ".rsvd.max", name + ".rsvd.current"),
                                headroom(directory, name + ".limit_in_bytes", name + ".usage_in_bytes"))
                        .flatMap(Optional::stream)
                        .min(Long::compare));
    }

    /** The CPU time allowed, in thousandths of a core. */
    Optional<Long> milliCores() {
        return tightest(
                "cpu",
                directory -> host.read(directory + "/cpu.max")
                        .or(() -> host.read(directory + "/cpu.cfs_quota_us")
                                .flatMap(quota -> host.read(directory + "/cpu.cfs_period_us")
                                        .map(period -> quota + " " + period)))
                        .filter(text -> text.matches("\\d+ \\d+"))
                        .map(text -> 1000 * Long.parseLong(text.split(" ")[0]) / Long.parseLong(text.split(" ")[1])));
    }

    private Optional<Long> headroom(String directory, String limit, String used) {
        return host.number(directory + "/" + limit)
                .map(max -> max - host.number(directory + "/" + used).orElse(0L));
    }

    private Optional<Long> tightest(String controller, Function<String, Optional<Long>> limit) {
        List<String> folders = new ArrayList<>();
        for (String line : host.read("/proc/self/cgroup").orElse("").lines().toList()) {
            String[] parts = line.split(":", 3);
            List<String> mounts = parts[1].isEmpty()
                    ? List.of(ROOT, ROOT + "/unified")
                    : List.of(parts[1].split(",")).contains(controller) ? List.of(ROOT + "/" + parts[1]) : List.of();
            for (Path path = Path.of(parts[2]); path != null; path = path.getParent()) {
                for (String mount : mounts) {
                    folders.add(mount + path);
                }
            }
        }
        return folders.stream().map(limit).flatMap(Optional::stream).min(Long::compare);
    }
}
