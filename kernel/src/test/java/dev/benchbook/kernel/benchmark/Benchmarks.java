package dev.benchbook.kernel.benchmark;

import dev.benchbook.analysis.Comparison;
import dev.benchbook.analysis.Results;
import dev.benchbook.display.Bundle;
import dev.benchbook.display.Screen;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.text.Units;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The benchmarks behind docs/performance.md. benchmarks/run starts them; they are no part of the tests. */
public final class Benchmarks {
    static final Postgres SERVER = Postgres.find().set("shared_buffers", "1GB");
    static final Path CHECKOUT = Path.of(System.getProperty("checkout"));

    private Benchmarks() {}

    interface Benchmark {
        void run() throws Throwable;
    }

    public static void main(String[] names) throws Throwable {
        Map<String, Benchmark> all = new TreeMap<>(Map.ofEntries(
                Map.entry("calibration", Calibration::run),
                Map.entry("five-minutes", FiveMinutes::twins),
                Map.entry("noise", Noise::jdbc),
                Map.entry("noise-pgbench", Noise::pgbench),
                Map.entry("noise-chase", Noise::chase),
                Map.entry("planted", UnequalPairs::planted),
                Map.entry("why", PlantedCauses::run),
                Map.entry("hyperfine", BesideHyperfine::twins),
                Map.entry("gate", Gates::run),
                Map.entry("rebuild", Rebuilds::run),
                Map.entry("jmh", BesideJmh::run),
                Map.entry("layout", Patches::layout),
                Map.entry("bisect", Patches::bisect),
                Map.entry("driver", Costs::driver),
                Map.entry("worker-memory", Costs::workerMemory),
                Map.entry("probes", ProbeCost::run),
                Map.entry("chase", Chase::run),
                Map.entry("analysis", Costs::analysis),
                Map.entry("long-notebook", KernelRace::longNotebook),
                Map.entry("kernel", KernelRace::run)));
        if (names.length == 0 || !all.keySet().containsAll(List.of(names))) {
            System.err.println("Name one or more of: " + String.join(" ", all.keySet()));
            System.exit(2);
        }
        Screen.install(() -> new Screen() {
            @Override
            public void show(String id, Bundle bundle) {}

            @Override
            public void update(String id, Bundle bundle) {}

            @Override
            public void clear(boolean wait) {}
        });
        for (String name : names) {
            System.out.println("== " + name);
            all.get(name).run();
        }
        System.exit(0);
    }

    static void say(String pattern, Object... values) {
        System.out.println(Units.format(pattern, values));
    }

    static void say(String label, Comparison comparison) {
        say(
                "%s: ratio %.4f, 95%% %.4f to %.4f, 99%% %.4f to %.4f, a round's deviation %.2f%%",
                label,
                comparison.ratio(),
                comparison.low(),
                comparison.high(),
                comparison.low(0.99),
                comparison.high(0.99),
                100 * comparison.noise());
    }

    /** Runs an experiment whose variant is called B, and reports on it. */
    static Comparison report(String label, Experiment experiment) {
        long began = System.nanoTime();
        Results results = experiment.run();
        say(label, results.compare("B"));
        String headline = results.metrics().getString(0, "name");
        say(
                "  %s %d trials in %.0f s; mean %s %s. %s",
                results.method(),
                results.table().rowCount(),
                (System.nanoTime() - began) / 1e9,
                headline,
                Units.figure(results.table().doubleColumn(headline).mean()),
                results.warnings());
        return results.compare("B");
    }
}
