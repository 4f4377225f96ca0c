package dev.benchbook.engine;

import static java.time.Duration.ofMinutes;

import dev.benchbook.engine.slice.Window;
import dev.benchbook.host.Journal;
import dev.benchbook.load.Load;
import dev.benchbook.load.LoadContext;
import dev.benchbook.load.WorkloadDriver;
import dev.benchbook.model.run.Moment;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.Instance;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.SystemUnderTest;
import dev.benchbook.text.Units;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** A made-up workload and its system. A test sets the fields to say how they behave. */
final class FakeSystem implements WorkloadDriver {
    final FakeMachine machine;
    final String name;

    /** Transactions a second on a machine of speed 1. */
    double rate = 1000;

    /** What its rate is multiplied by if another system is up when it starts. */
    double whenNotFirst = 1;

    String againstFreezing;

    /** For so long after each thaw it works at {@link #whileCold} times its rate. */
    Duration recovery = Duration.ZERO;

    double whileCold = 1;

    /** Until this time of its own it works at half its rate. */
    Duration warmsUpFor = Duration.ZERO;

    /** Its client works at half its rate until the loads of all trials together have run for so long. */
    Duration compilesFor = Duration.ZERO;

    /** It works on for so long after it is told to stop. */
    Duration overrun = Duration.ZERO;

    /** From this start of any system on, counted from 0, it sleeps. */
    int sleepsFromStart = Integer.MAX_VALUE;

    /** Bytes that each transaction leaves for the disk without logging them. */
    int unloggedBytes;

    Duration checkpointInterval = ofMinutes(5);
    Duration shortestSlice = Window.UNLIMITED;

    /** What one run takes, if its work comes in runs. */
    Duration runLength;

    /** It fails if it runs while another system is frozen in the middle of its work. */
    boolean needsThePort;

    /** The number of measured transactions; 0 to run by time. */
    int transactions;

    /** From this time of its own on, the load sleeps instead of using the CPU. */
    Duration sleepsFrom = Window.UNLIMITED;

    /** From this time of its own on, each transaction logs {@link #recordsEach} records of 1 kB. */
    Duration writesFrom = Window.UNLIMITED;

    int recordsEach = 5;

    /** How long its load takes to connect before each measurement. */
    Duration connecting = Duration.ZERO;

    Map<String, String> storage = Map.of();
    long memory = Units.MB;

    /** The machine refuses to start it while this many other systems are up. */
    int refusedBeside = Integer.MAX_VALUE;

    /** When its evidence does not hold. */
    Moment refuted;

    /** The load fails at this time of its own. */
    Duration failsAt = Window.UNLIMITED;

    FakeSystem(FakeMachine machine, String name) {
        this.machine = machine;
        this.name = name;
    }

    FakeSystem stoppingWithin(Duration slice) {

        shortestSlice = slice;
        return this;
    }

    @Override
    public void check(Capabilities options) {}

    SystemUnderTest system(LaunchPlan treated) {
        return new SystemUnderTest() {
            @Override
            public LaunchPlan plan() {
                return treated;
            }

            @Override
            public Footprint footprint() {
                return new Footprint(0, memory, "the size", 1, Map.of());
            }

            @Override
            public List<Object> inputs() {
                return List.of();
            }

            @Override
            public boolean startsAfresh() {
                return runLength != null;
            }

            @Override
            public Map<String, String> storageOptions() {
                return storage;
            }

            @Override
            public Instance restore(Journal journal, long seed) {
                return new FakeTrial(FakeSystem.this);
            }
        };
    }

    @Override
    public boolean hasCompiledClient() {
        return compilesFor.isPositive();
    }

    @Override
    public Load attach(Capabilities instance, LoadContext context) {
        FakeTrial trial = instance.get(FakeTrial.class);
        trial.pilot = context.pilot();
        return new FakeLoad(trial, context.clock());
    }
}
