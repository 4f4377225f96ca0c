package dev.benchbook.load.memory;

import static java.time.Duration.ofNanos;

import dev.benchbook.engine.slice.Window;
import dev.benchbook.load.Load;
import dev.benchbook.load.LoadContext;
import dev.benchbook.model.run.LoadTotals;
import dev.benchbook.probe.MachineProbe;
import dev.benchbook.probe.Probe;
import dev.benchbook.probe.ProcessProbe;
import dev.benchbook.system.memory.MicrobenchmarkControl;
import dev.benchbook.system.memory.MicrobenchmarkMain;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Runs windows in a microbenchmark's process. The process ends each window itself and is frozen only between windows,
 * so that it can refill its caches before counting, and its threads start and stop together.
 */
final class MicrobenchmarkLoad implements Load {
    private final MicrobenchmarkControl process;
    private final LoadContext context;
    private Duration shortestSlice = Window.UNLIMITED;
    private long deadline;

    MicrobenchmarkLoad(MicrobenchmarkControl process, LoadContext context) {
        this.process = process;
        this.context = context;
    }

    @Override
    public List<Probe> probes() {
        return List.of(new MachineProbe(context.host()), new ProcessProbe(process::processes, process::threads));
    }

    @Override
    public boolean stopsByItself() {
        return true;
    }

    @Override
    public Optional<String> againstFreezing() {
        return Optional.of("the microbenchmark needs longer slices than the measurement has room for");
    }

    @Override
    public Duration shortestSlice() {
        return shortestSlice;
    }

    @Override
    public void start(Window window) {
        deadline = context.clock().nanoTime()
                + window.length()
                + context.schedule().transactionLimit().toNanos();
        process.send(
                window.slice() ? MicrobenchmarkMain.SLICE : MicrobenchmarkMain.WINDOW, window.start(), window.length());
    }

    @Override
    public boolean await(long nanos) throws InterruptedException {
        Optional<String> answer = process.answer(nanos);
        if (answer.isEmpty() && context.clock().nanoTime() > deadline) {
            throw process.overdue();
        }
        answer.ifPresent(
                line -> shortestSlice = ofNanos(Long.parseLong(line.substring(MicrobenchmarkMain.DONE.length()))));
        return answer.isPresent();
    }

    @Override
    public Outcome outcome(double seconds) {
        MicrobenchmarkMain.Report report = process.state();
        return new Outcome(report.readings(), new LoadTotals(report.operations(), seconds, LoadTotals.Client.NONE));
    }

    @Override
    public void close() {}
}
