package dev.benchbook.host;

import dev.benchbook.text.QuietFiles;
import dev.benchbook.text.Units;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Internal. Reads /proc and /sys under a root directory, which is / except in tests that simulate other machines. */
public record Host(Path root) {
    public static final Host LOCAL = new Host(Path.of("/"));

    /** The file that an absolute path names on this host. */
    public Path file(String path) {
        return root.resolve(path.substring(1));
    }

    public Optional<String> read(String path) {
        return QuietFiles.read(file(path));
    }

    /** The integer in a file; empty if the file is missing or holds something else, such as "max". */
    public Optional<Long> number(String path) {
        return read(path).filter(text -> text.matches("-?\\d{1,18}")).map(Long::valueOf);
    }

    /** The value of a setting. Of a list like {@code always [madvise] never}, the chosen one. */
    public Optional<String> setting(String path) {
        return read(path).map(text -> text.replaceFirst("(?s).*\\[(.*)].*", "$1"));
    }

    /** What follows a name at the start of a line, as in /proc/cpuinfo. */
    public Optional<String> field(String path, String name) {
        return read(path).flatMap(text -> fieldOf(text, name));
    }

    public static Optional<String> fieldOf(String text, String name) {
        Matcher line = Pattern.compile("(?m)^" + Pattern.quote(name) + "(?:[ \\t]*:[ \\t]*|[ \\t]+(?=\\d))(.*)")
                .matcher(text);
        return line.find() ? Optional.of(line.group(1).strip()) : Optional.empty();
    }

    /** A count, or the bytes of a size in kB, as in /proc/meminfo. */
    public static Optional<Long> amountOf(String text, String name) {
        return fieldOf(text, name)
                .map(value -> Long.parseLong(value.split(" ")[0]) * (value.endsWith(" kB") ? Units.KB : 1));
    }

    public Optional<Long> amount(String path, String name) {
        return read(path).flatMap(text -> amountOf(text, name));
    }

    /** The names in a directory that match a regular expression. */
    public List<String> list(String directory, String pattern) {
        return QuietFiles.list(file(directory), pattern);
    }

    /** The members of a list like {@code 0-3,8}. */
    public static List<Integer> members(String list) {
        return Arrays.stream(list.split(","))
                .filter(range -> !range.isBlank())
                .map(range -> range.strip().split("-"))
                .flatMap(ends -> IntStream.rangeClosed(
                                Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))
                        .boxed())
                .toList();
    }

    /** The bytes in a cache line. */
    public int cacheLine() {
        return number("/sys/devices/system/cpu/cpu0/cache/index0/coherency_line_size")
                .filter(bytes -> bytes >= 64)
                .orElse(64L)
                .intValue();
    }

    /** The CPUs in this process's affinity mask. */
    public List<Integer> cpus() {
        return members(field("/proc/self/status", "Cpus_allowed_list").orElse(""));
    }

    /** The NUMA nodes that have memory for this process. */
    public List<Integer> nodes() {
        List<Integer> all = members(read("/sys/devices/system/node/has_memory").orElse(""));
        return field("/proc/self/status", "Mems_allowed_list").map(Host::members).orElse(all).stream()
                .filter(all::contains)
                .toList();
    }

    public List<Integer> cpusOf(int node) {
        return members(read("/sys/devices/system/node/node" + node + "/cpulist").orElse("")).stream()
                .filter(cpus()::contains)
                .toList();
    }

    /** The bytes that can be allocated without exhausting the machine or this cgroup, less a safety margin. */
    public long spareMemory() {
        long total = amount("/proc/meminfo", "MemTotal").orElse(0L);
        long available = Math.min(
                amount("/proc/meminfo", "MemAvailable").orElse(0L),
                new Cgroup(this).memoryHeadroom().orElse(Long.MAX_VALUE));
        return Math.max(0, available - Math.clamp(total / 20, 256 * Units.MB, 4 * Units.GB));
    }

    /** A count that grows by the bytes that are written, or left to be written, to any disk. A file that is deleted in time adds nothing. */
    public long bytesForDisk() {
        return read("/proc/vmstat")
                .orElse("")
                .lines()
                .filter(line -> line.matches("nr_(dirty|writeback|written) .*"))
                .mapToLong(line -> 4 * Units.KB * Long.parseLong(line.substring(line.indexOf(' ') + 1)))
                .sum();
    }
}
