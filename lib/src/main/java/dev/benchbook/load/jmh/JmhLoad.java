package dev.benchbook.load.jmh;

import static java.time.Duration.ofSeconds;

import dev.benchbook.engine.slice.Phase;
import dev.benchbook.engine.slice.VariantClock;
import dev.benchbook.engine.slice.Window;
import dev.benchbook.load.Load;
import dev.benchbook.load.LoadContext;
import dev.benchbook.model.run.LoadTotals;
import dev.benchbook.model.run.Readings;
import dev.benchbook.probe.MachineProbe;
import dev.benchbook.probe.Probe;
import dev.benchbook.probe.ProcessProbe;
import dev.benchbook.process.WaitSampler;
import dev.benchbook.system.jvm.BenchmarkFork;
import dev.benchbook.system.jvm.JavaProcess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Mode;

/**
 * Runs JMH's iterations, and ends each by the variant's clock. The JVM is frozen only while all its threads are in JMH's timed loop: a slice
 * runs on from the end of one iteration to the start of the next. So the frozen time can be taken out of JMH's own time exactly.
 */
final class JmhLoad implements Load {
    private final BenchmarkFork jvm;
    private final LoadContext context;
    private final VariantClock clock;
    private final WaitSampler waits;
    private final List<Iteration> iterations = new ArrayList<>();
    private int left;
    private long length;
    private int threads;
    private long began;
    private long beganByWall;

    /** {@code nanos} is the time that JMH counted, less the frozen time. */
    private record Iteration(double score, double operations, double nanos) {}

    JmhLoad(BenchmarkFork jvm, LoadContext context) {
        this.jvm = jvm;
        this.context = context;
        clock = context.clock();
        waits = new WaitSampler(
                jvm::threads,
                List::of,
                () -> left > 0 ? threads : 0,
                context.host().cpus().size());
    }

    @Override
    public List<Probe> probes() {
        return List.of(new MachineProbe(context.host()), new ProcessProbe(jvm::processes, () -> Math.max(1, threads)));
    }

    @Override
    public Optional<Duration> sampleWait() throws InterruptedException {
        return waits.sample();
    }

    @Override
    public Duration length(Phase phase, Duration scheduled) {
        return singleShot() && phase == Phase.WARM_UP ? ofSeconds(jvm.iterations(phase)) : scheduled;
    }

    @Override
    public void start(Window window) {
        left = context.pilot() ? 1 : jvm.iterations(window.measured() ? Phase.MEASUREMENT : Phase.WARM_UP);
        length = window.length() / left;
        iterations.clear();
        beginIteration();
    }

    private void beginIteration() {
        jvm.channel().send("go");
        if (!singleShot()) {
            threads = Integer.parseInt(jvm.answer());
        }
        beganByWall = System.nanoTime();
        began = clock.at(beganByWall);
    }

    @Override
    public boolean await(long nanos) {
        long untilEnd = singleShot() ? 0 : began + length - clock.nanoTime();
        if (untilEnd > 0) {
            jvm.channel().answer(Math.min(nanos, untilEnd)); // none is due, but this throws if the benchmark fails
        }
        if (untilEnd <= nanos) {
            endIteration();
            if (--left > 0) {
                beginIteration();
            }
        }
        return left == 0;
    }

    private void endIteration() {
        long now = System.nanoTime();
        long frozen = (now - beganByWall) - (clock.at(now) - began);
        if (!singleShot()) {
            jvm.channel().send("stop");
        }
        double[] answer = Stream.of(jvm.answer().split(" "))
                .mapToDouble(Double::parseDouble)
                .toArray();
        double own = answer[3] - frozen;
        iterations.add(new Iteration(
                jvm.scoring().mode() == Mode.Throughput ? answer[0] * answer[3] / own : answer[0] * own / answer[3],
                answer[1],
                own));
        jvm.add(new JavaProcess.Totals(
                answer[2], answer[4] * answer[2], answer[5], answer[6] / 1e3, (System.nanoTime() - beganByWall) / 1e9));
    }

    @Override
    public Outcome outcome(double seconds) {
        Readings.Builder readings = new Readings.Builder("workload");
        double score = jvm.scoring()
                .score(iterations.stream()
                        .mapToDouble(Iteration::score)
                        .average()
                        .orElseThrow());
        if (jvm.scoring().asThroughput()) {
            readings.gain("score", jvm.scoring().label(), score);
        } else {
            readings.cost("score", jvm.scoring().label(), score);
        }
        double operations =
                iterations.stream().mapToDouble(Iteration::operations).sum();
        readings.gain("operations", "operations", operations);
        if (!singleShot()) { // shots are not meant to be steady
            readings.throughput(
                    "throughput",
                    "operations/s",
                    0,
                    iterations.stream()
                            .map(one -> 1e9 * one.operations() / one.nanos())
                            .toList());
        }
        return new Outcome(readings.build(), new LoadTotals(operations, seconds, LoadTotals.Client.NONE));
    }

    @Override
    public void close() {}

    private boolean singleShot() {
        return jvm.scoring().mode() == Mode.SingleShotTime;
    }
}
