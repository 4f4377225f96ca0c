package dev.benchbook.probe;

import dev.benchbook.engine.slice.Timeline;
import dev.benchbook.engine.slice.VariantClock;
import dev.benchbook.failure.Unavailable;
import dev.benchbook.host.Host;
import dev.benchbook.host.Journal;
import dev.benchbook.host.Machine;
import dev.benchbook.model.run.Readings;
import dev.benchbook.process.Command;
import dev.benchbook.system.Instance;
import dev.benchbook.system.SystemUnderTest;
import dev.benchbook.text.Units;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** Reads hardware performance counters with perf stat. */
final class CounterProbe extends ToolProbe {
    static final List<String> HARDWARE = List.of("instructions", "cycles", "dTLB-load-misses", "cache-misses");

    private final List<String> events;
    private final String architecture;
    private final int cacheLine;
    private final VariantClock clock;

    /** The wall time from which perf counts its intervals. */
    private long began;

    CounterProbe(
            Journal journal,
            Supplier<List<Long>> processes,
            VariantClock clock,
            List<String> events,
            String architecture,
            int cacheLine) {
        super("counters", journal, processes);
        this.clock = clock;
        this.events = events;
        this.architecture = architecture;
        this.cacheLine = cacheLine;
    }

    static void check(Host host) {
        if (!Machine.hasCounters(host)) {
            throw new Unavailable(
                    "This machine has no hardware counters. Run on bare metal, or have the hypervisor pass them through.");
        }
        requirePerf(host);
    }

    @Override
    Command command(Path directory, List<Long> pids) {
        began = System.nanoTime();
        return Command.of("perf", "stat", "-x", ";", "-I", 1000, "-e", commas(events), "-p", commas(pids));
    }

    /**
     * A line of perf stat: time;count;unit;event;run time;percent. The count has been scaled up from the percent of the
     * time for which the event was counted.
     */
    private record Line(String time, String event, double count, double percent, boolean userSpace) {
        static Line of(String... fields) {
            return new Line(
                    fields[0],
                    fields[3].replaceFirst("^\\w+/(?=[\\w-]{2})", "").replaceFirst("[:/].*", ""),
                    Double.parseDouble(fields[1]),
                    Double.parseDouble(fields[5]),
                    fields[3].matches(".*[:/]u/?"));
        }
    }

    /** A hybrid CPU has a line for each kind of core. Each is scaled to the whole time, so their sum would count it twice. */
    private static double weighted(List<Line> lines) {
        return lines.stream().mapToDouble(line -> line.count() * line.percent()).sum()
                / lines.stream().mapToDouble(Line::percent).sum();
    }

    @Override
    void read(Path directory, String output, Readings.Builder readings, double transactions, double seconds) {
        List<Line> lines = output.lines()
                .map(line -> line.split(";"))
                .filter(fields -> fields.length > 5 && fields[1].matches("[\\d.]+") && fields[5].matches("[\\d.]+"))
                .map(Line::of)
                .filter(line -> line.percent() > 0)
                .toList();
        // On Arm the event counts refills of the level 1 cache, most of which never reach memory.
        double megabytesPerMiss = architecture.equals("aarch64") ? Double.NaN : (double) cacheLine / Units.MB;
        Map<String, Double> counts = new HashMap<>();
        SortedMap<Double, Double> megabytesUntil = new TreeMap<>();
        lines.stream()
                .collect(Collectors.groupingBy(
                        line -> List.of(line.time(), line.event()), LinkedHashMap::new, Collectors.toList()))
                .values()
                .forEach(same -> {
                    counts.merge(same.getFirst().event(), weighted(same), Double::sum);
                    if (same.getFirst().event().equals("cache-misses") && !Double.isNaN(megabytesPerMiss)) {
                        megabytesUntil.put(Double.valueOf(same.getFirst().time()), weighted(same) * megabytesPerMiss);
                    }
                });
        if (lines.stream().anyMatch(Line::userSpace)) {
            warnOfUserSpace(readings, "counters");
        }
        if (Double.isNaN(megabytesPerMiss) && counts.containsKey("cache-misses")) {
            readings.unavailable(
                    "On Arm, cache_misses are those of the level 1 cache, so they give no memory bandwidth.");
        }
        if (!megabytesUntil.isEmpty()) {
            readings.series("memory_bandwidth", "MB/s", 0, bandwidth(megabytesUntil, seconds));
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
                        count.applyAsDouble("cache-misses") * megabytesPerMiss / seconds);
        List<String> missing =
                events.stream().filter(event -> !counts.containsKey(event)).toList();
        if (!missing.isEmpty()) {
            readings.unavailable("This CPU did not count " + String.join(", ", missing) + ".");
        }
    }

    /** Puts perf's intervals, which are seconds of wall time, on the variant's timeline. */
    private List<Double> bandwidth(SortedMap<Double, Double> megabytesUntil, double seconds) {
        int length = (int) Math.max(1, Math.round(seconds));
        Timeline megabytes = new Timeline(0, length);
        Timeline nanos = new Timeline(0, length);
        long start = 0;
        for (Map.Entry<Double, Double> interval : megabytesUntil.entrySet()) {
            long end = clock.at(began + Math.round(1e9 * interval.getKey())) - clock.at(began);
            megabytes.add(interval.getValue(), start, end);
            nanos.add((double) (end - start), start, end);
            start = end;
        }
        return nanos.seconds()
                .mapToObj(second -> megabytes.perSecond(second, nanos))
                .toList();
    }

    static final class Kind implements ProbeKind {
        @Override
        public void check(SystemUnderTest system) {
            CounterProbe.check(system.plan().host());
        }

        @Override
        public Probe attach(Instance instance, Host host, Journal journal, VariantClock clock) {
            return new CounterProbe(
                    journal, instance::processes, clock, HARDWARE, System.getProperty("os.arch"), host.cacheLine());
        }
    }
}
