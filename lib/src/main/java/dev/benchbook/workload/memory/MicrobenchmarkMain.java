package dev.benchbook.workload.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchbook.model.Evidence;
import dev.benchbook.model.Json;
import dev.benchbook.model.Readings;
import dev.benchbook.model.TreatmentSpec.Pages;
import dev.benchbook.model.Unavailable;
import dev.benchbook.model.WorkloadSpec;
import dev.benchbook.process.Libc;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Internal. The process of a trial with no server. It reads its job from standard input. Before and after measuring it
 * prints a report and stops itself, so that the worker can look at it while nothing changes.
 */
public final class MicrobenchmarkMain {
    private MicrobenchmarkMain() {}

    public record Job(WorkloadSpec workload, Pages pages, Duration warmup, Duration measure, long seed) {}

    /** With a refusal, the machine could not give what the job needs, and the rest means nothing. */
    public record Report(
            long address,
            List<Evidence> evidence,
            Readings readings,
            double operations,
            @Nullable String refusal) {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Job job = Json.MAPPER.readValue(System.in, Job.class);
        try {
            Microbenchmark exercise =
                    switch (job.workload()) {
                        case WorkloadSpec.Chase chase ->
                            new PointerChase(chase, job.pages(), new SplittableRandom(job.seed()));
                        case WorkloadSpec.Records records -> new AdjacentRecords(records, job.pages());
                        case WorkloadSpec.Segment segment -> new FirstTouch(segment, job.pages());
                        default ->
                            throw new IllegalArgumentException(job.workload().describe());
                    };
            for (Duration time : List.of(job.warmup(), job.measure())) {
                Readings readings = exercise.run(time);
                report(new Report(
                        exercise.address(), exercise.evidence(), readings, (double) exercise.operations(), null));
            }
        } catch (Unavailable e) {
            report(new Report(0, List.of(), Readings.NONE, 0, e.getMessage()));
        }
    }

    private static void report(Report report) {
        System.out.writeBytes((Json.write(report) + "\n").getBytes(UTF_8));
        System.out.flush();
        Libc.call("raise", Libc.SIGSTOP);
    }
}
