package dev.benchbook.probe;

import dev.benchbook.host.Host;
import dev.benchbook.host.Journal;
import dev.benchbook.host.Machine;
import dev.benchbook.model.Readings;
import dev.benchbook.model.Unavailable;
import dev.benchbook.model.Units;
import dev.benchbook.process.Command;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** The CPU's own counters, through perf stat. */
final class CounterProbe extends ToolProbe {
    static final List<String> HARDWARE = List.of("instructions", "cycles", "dTLB-load-misses", "cache-misses");

    private final List<String> events;

    CounterProbe(Journal journal, Supplier<List<Long>> processes, List<String> events) {
        super("counters", journal, processes);
        this.events = events;
    }

    static void check() {
        if (!Machine.hasCounters(Host.LOCAL)) {
            throw new Unavailable(
                    "This machine has no hardware counters. Run on bare metal, or have the hypervisor pass them through.");
        }
        requirePerf();
    }

    @Override
    Command command(Path folder, List<Long> pids) {
        if (events.equals(HARDWARE)) {
            check();
        }
        return Command.of("perf", "stat", "-x", ";", "-I", 1000, "-e", commas(events), "-p", commas(pids));
    }

    /** A line is time;count;unit;event;... A hybrid CPU has one for each kind of core, and the count may be words. */
    @Override
    void read(Path folder, String output, Readings.Builder readings, double transactions, double seconds) {
        Map<String, Double> counts = new HashMap<>();
        Map<String, Double> bandwidth = new LinkedHashMap<>();
        output.lines()
                .map(line -> line.split(";"))
                .filter(fields -> fields.length > 3 && fields[1].matches("[\\d.]+"))
                .forEach(fields -> {
                    String event = fields[3].replaceFirst("^\\w+/", "").replaceFirst("[:/].*", "");
                    counts.merge(event, Double.valueOf(fields[1]), Double::sum);
                    if (event.equals("cache-misses")) {
                        bandwidth.merge(
                                fields[0],
                                Double.parseDouble(fields[1]) * Host.LOCAL.cacheLine() / Units.MB,
                                Double::sum);
                    }
                });
        if (!bandwidth.isEmpty()
                && bandwidth.size() < seconds + 2) { // under slices, perf's seconds are not the variant's
            readings.series(
                    "memory_bandwidth",
                    "MB/s",
                    0,
                    bandwidth.values().stream().limit((long) seconds).toList());
        }
        ToDoubleFunction<String> count = event -> counts.getOrDefault(event, Double.NaN);
        events.forEach(event -> readings.cost(
                event.toLowerCase(Locale.ROOT).replace('-', '_'),
                "per transaction",
                count.applyAsDouble(event) / transactions));
        readings.gain(
                        "ipc",
                        "instructions per cycle",
                        count.applyAsDouble("instructions") / count.applyAsDouble("cycles"))
                .cost(
                        "memory_bandwidth",
                        "MB/s, from cache misses",
                        count.applyAsDouble("cache-misses") * Host.LOCAL.cacheLine() / Units.MB / seconds);
        List<String> missing =
                events.stream().filter(event -> !counts.containsKey(event)).toList();
        if (!missing.isEmpty()) {
            readings.unavailable("This CPU did not count " + String.join(", ", missing) + ".");
        }
    }
}
