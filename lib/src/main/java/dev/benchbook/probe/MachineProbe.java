package dev.benchbook.probe;

import dev.benchbook.host.Host;
import dev.benchbook.model.run.LoadTotals;
import dev.benchbook.model.run.Readings;
import dev.benchbook.process.Pid;
import dev.benchbook.text.Units;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Internal. Machine-wide counters while one variant runs: CPU by core, steal, context switches and I/O. */
public final class MachineProbe implements Probe {
    /** /proc counts CPU time in hundredths of a second on every Linux. */
    static final double TICKS = 100;

    /**
     * The minimum gap between sampled slices, in the variant's own time, so that the cost does not grow with the number
     * of variants.
     */
    private static final long MIN_GAP_NANOS = 95_000_000;

    private final Host host;
    private final SortedMap<Integer, Map<String, Long>> bySecond = new TreeMap<>();
    private Map<String, Long> last = Map.of();
    private long resumed;
    private long sinceSample;
    private boolean sampling;
    private @Nullable KernelCpu kernel;

    public MachineProbe(Host host) {
        this.host = host;
    }

    @Override
    public void beginMeasuring() {
        kernel = new KernelCpu(host);
        last = Map.of();
    }

    @Override
    public void resume() {
        sampling = last.isEmpty() || sinceSample >= MIN_GAP_NANOS;
        if (sampling) {
            sinceSample = 0;
            last = counters();
        }
        resumed = System.nanoTime();
    }

    @Override
    public void record(int second) {
        long recorded = System.nanoTime();
        sinceSample += recorded - resumed;
        resumed = recorded;
        if (!sampling) {
            return;
        }
        Map<String, Long> now = counters();
        Map<String, Long> sums = bySecond.computeIfAbsent(second, _ -> new LinkedHashMap<>());
        now.forEach((name, value) -> sums.merge(name, value - last.getOrDefault(name, value), Long::sum));
        last = now;
    }

    private Map<String, Long> counters() {
        Map<String, Long> counters = new LinkedHashMap<>();
        counters.put("nanos", System.nanoTime());
        for (String line : host.read("/proc/stat").orElse("").split("\n")) {
            if (line.startsWith("cpu")) { // user nice system idle iowait irq softirq steal
                String[] words = line.replace("  ", " ").split(" ");
                long[] ticks =
                        Arrays.stream(words, 1, 9).mapToLong(Long::parseLong).toArray();
                long all = Arrays.stream(ticks).sum();
                counters.put(words[0], all - ticks[3] - ticks[4] - ticks[7]);
                counters.put("all " + words[0], all);
                counters.putIfAbsent("tasks", ticks[0] + ticks[1] + ticks[2]);
                counters.putIfAbsent("steal", ticks[7]);
            } else if (line.startsWith("ctxt ")) {
                counters.put("ctxt", Long.parseLong(line.substring(5)));
            }
        }
        String vmstat = host.read("/proc/vmstat").orElse("");
        for (String name : List.of("pgpgin", "pgpgout")) {
            int at = vmstat.indexOf("\n" + name + " ") + name.length() + 2;
            if (at > name.length() + 1) {
                counters.put(name, Long.parseLong(vmstat, at, vmstat.indexOf('\n', at), 10));
            }
        }
        counters.put(
                "worker",
                Pid.stat(ProcessHandle.current().pid()).orElseThrow().subList(14, 16).stream()
                        .mapToLong(Long::parseLong)
                        .sum()); // utime and stime
        return counters;
    }

    @Override
    public Readings end(Readings soFar, LoadTotals load) {
        Readings.Builder readings = new Readings.Builder("machine");
        if (kernel != null) {
            kernel.warnIfBusy(readings);
        }
        Map<String, Long> total = new HashMap<>();
        bySecond.tailMap(0)
                .values()
                .forEach(sums -> sums.forEach((name, value) -> total.merge(name, value, Long::sum)));
        if (!(ratio(total, "cpu", "all cpu") >= 0)) {
            boolean tooShort = load.seconds() < 2 / TICKS;
            return (tooShort ? readings : readings.unavailable("/proc/stat counted no CPU time.")).build();
        }
        double transactions = load.transactions() * total.getOrDefault("nanos", 0L) / 1e9 / load.seconds();
        figure(readings, total, "cpu_busy", "%", sums -> 100 * ratio(sums, "cpu", "all cpu"));
        figure(readings, total, "cpu_steal", "%", sums -> 100 * ratio(sums, "steal", "all cpu"));
        figure(readings, total, "disk_read", "MB/s", sums -> 1e9 / Units.KB * ratio(sums, "pgpgin", "nanos"));
        figure(readings, total, "disk_written", "MB/s", sums -> 1e9 / Units.KB * ratio(sums, "pgpgout", "nanos"));
        last.keySet().stream()
                .filter(name -> name.matches("cpu\\d+"))
                .forEach(core -> series(readings, core, "%", sums -> 100 * ratio(sums, core, "all " + core)));
        readings.cost("context_switches", "per transaction", total.getOrDefault("ctxt", 0L) / transactions)
                .cost(
                        "client_cpu",
                        "cores",
                        cores(total, "worker")
                                + (load.client().inWorker() ? 0 : load.client().cpuSeconds() / load.seconds()))
                .cost("task_cpu", "cores", cores(total, "tasks"));

        return readings.build();
    }

    private void figure(
            Readings.Builder readings,
            Map<String, Long> total,
            String name,
            String unit,
            ToDoubleFunction<Map<String, Long>> value) {
        readings.cost(name, unit, value.applyAsDouble(total));
        series(readings, name, unit, value);
    }

    private void series(
            Readings.Builder readings, String name, String unit, ToDoubleFunction<Map<String, Long>> value) {
        readings.series(
                name,
                unit,
                bySecond.firstKey(),
                IntStream.rangeClosed(bySecond.firstKey(), bySecond.lastKey())
                        .mapToObj(second -> value.applyAsDouble(bySecond.getOrDefault(second, Map.of())))
                        .toList());
    }

    private static double cores(Map<String, Long> sums, String name) {
        return 1e9 / TICKS * ratio(sums, name, "nanos");
    }

    private static double ratio(Map<String, Long> sums, String part, String whole) {
        Long numerator = sums.get(part);
        Long denominator = sums.get(whole);
        return numerator == null || denominator == null ? Double.NaN : (double) numerator / denominator;
    }
}
