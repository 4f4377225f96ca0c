package dev.benchbook.system.jvm;

import dev.benchbook.engine.slice.Phase;
import dev.benchbook.process.LineChannel;
import java.util.List;

/** Internal. A JVM in which JMH waits to be told when each iteration begins and ends. */
public interface BenchmarkFork {
    Scoring scoring();

    /** How many iterations a phase has. */
    int iterations(Phase phase);

    LineChannel channel();

    /** Waits for the answer that is due. */
    String answer();

    /** The /proc directories of its threads. */
    List<String> threads();

    List<Long> processes();

    /** Counts an iteration in its {@link JavaProcess#totals}. */
    void add(JavaProcess.Totals iteration);
}
