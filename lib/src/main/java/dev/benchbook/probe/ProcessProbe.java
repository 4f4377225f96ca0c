package dev.benchbook.probe;

import dev.benchbook.model.run.LoadTotals;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.run.Usage;
import dev.benchbook.process.Pid;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;

/** Internal. Reads what Linux counts for a process that is its own load. It does no work in the other variants' slices. */
public final class ProcessProbe implements Probe {
    private static final int MINOR_FAULTS = 10;
    private static final int MAJOR_FAULTS = 12;
    private static final int USER_TIME = 14;
    private static final int KERNEL_TIME = 15;

    private final Supplier<List<Long>> processes;
    private final IntSupplier threads;
    private Usage before = Usage.NONE;

    /** {@code threads} gives the number of operations that are under way at once. */
    public ProcessProbe(Supplier<List<Long>> processes, IntSupplier threads) {
        this.processes = processes;
        this.threads = threads;
    }

    /** From the fields of a process's stat file, with the counts of the children that it has waited for. */
    static Usage usage(List<String> stat) {
        IntToDoubleFunction field = number -> Double.parseDouble(stat.get(number));
        double major = field.applyAsDouble(MAJOR_FAULTS) + field.applyAsDouble(MAJOR_FAULTS + 1);
        return new Usage(
                (field.applyAsDouble(USER_TIME) + field.applyAsDouble(USER_TIME + 2)) / MachineProbe.TICKS,
                (field.applyAsDouble(KERNEL_TIME) + field.applyAsDouble(KERNEL_TIME + 2)) / MachineProbe.TICKS,
                field.applyAsDouble(MINOR_FAULTS) + field.applyAsDouble(MINOR_FAULTS + 1) + major,
                major);
    }

    private Usage now() {
        return processes.get().stream()
                .flatMap(pid -> Pid.stat(pid).stream())
                .map(ProcessProbe::usage)
                .reduce(Usage.NONE, Usage::plus);
    }

    @Override
    public void beginMeasuring() {
        before = now();
    }

    @Override
    public Readings end(Readings soFar, LoadTotals load) {
        return now().minus(before)
                .per(load.transactions())
                .cost(
                        Usage.ELAPSED,
                        "µs per operation",
                        1e6 * threads.getAsInt() * load.seconds() / load.transactions())
                .build();
    }
}
