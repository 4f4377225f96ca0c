package dev.benchbook.system.program;

import dev.benchbook.engine.slice.VariantClock;
import dev.benchbook.model.run.Answer;
import dev.benchbook.model.run.Usage;
import dev.benchbook.text.Units;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToLongFunction;

/**
 * Internal. One run of a program, from a line of the runner's log.
 *
 * @param nanos on the variant's clock
 * @param peakBytes the resident memory of its largest process, without explicit huge pages
 * @param writtenBytes to files on a disk
 * @param outputHash of its standard output, if that was asked for or is short
 */
public record ProgramRun(
        long nanos, Usage usage, long peakBytes, long writtenBytes, long outputBytes, String outputHash) {
    private static final int BLOCK_BYTES = 512;

    /** As in runner.c. */
    private static final long KEPT_BYTES = 128 * Units.KB;

    static ProgramRun parse(String line, VariantClock clock) {
        String[] fields = line.split(" ");
        IntToLongFunction number = field -> Long.parseLong(fields[field]);
        return new ProgramRun(
                clock.at(number.applyAsLong(1)) - clock.at(number.applyAsLong(0)),
                new Usage(
                        number.applyAsLong(2) / 1e6,
                        number.applyAsLong(7) / 1e6,
                        (double) number.applyAsLong(8),
                        (double) number.applyAsLong(9)),
                number.applyAsLong(3) * Units.KB,
                number.applyAsLong(4) * BLOCK_BYTES,
                number.applyAsLong(5),
                fields[6]);
    }

    /** What this timed run printed, unless that is the same as a hashed run's, as far as can be told. */
    public Optional<Answer> outputUnlike(ProgramRun hashed) {
        boolean whole = outputBytes <= KEPT_BYTES;
        return outputBytes == hashed.outputBytes && (!whole || outputHash.equals(hashed.outputHash))
                ? Optional.empty()
                : Optional.of(new Answer(whole ? outputHash : outputBytes + " bytes", null, outputBytes));
    }

    public static long medianNanos(List<ProgramRun> runs) {
        return runs.stream()
                .mapToLong(ProgramRun::nanos)
                .sorted()
                .skip(runs.size() / 2)
                .findFirst()
                .orElseThrow();
    }

    public static double meanNanos(List<ProgramRun> runs) {
        return runs.stream().mapToLong(ProgramRun::nanos).average().orElseThrow();
    }

    public static Usage usage(List<ProgramRun> runs) {
        return runs.stream().map(ProgramRun::usage).reduce(Usage.NONE, Usage::plus);
    }
}
