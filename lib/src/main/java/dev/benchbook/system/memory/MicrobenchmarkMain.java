package dev.benchbook.system.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchbook.failure.Unavailable;
import dev.benchbook.host.Host;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.process.Affinity;
import dev.benchbook.system.PageKind;
import dev.benchbook.text.Json;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Internal. The process that runs a microbenchmark. It reads its job and then requests from standard input, and answers each
 * request with a line on standard output. The answer to a window is not JSON, so that slices cause no JIT compilation
 * or garbage collection.
 */
public final class MicrobenchmarkMain {
    /** The prefix of the answer to a window. The shortest slice follows, in nanoseconds. */
    public static final String DONE = "done ";

    private MicrobenchmarkMain() {}

    public record Job(WorkloadSpec.InProcess workload, PageKind pages, long seed) {}

    /**
     * The first byte of a request. WINDOW and SLICE are followed by the start and the length, as longs in nanoseconds.
     */
    public static final int WINDOW = 'w';

    public static final int SLICE = 's';
    static final int REPORT = 'r';

    /**
     * If {@code refusal} is set, the machine could not provide what the job needs, and the other fields are
     * meaningless.
     */
    public record Report(
            long address,
            List<Evidence> evidence,
            Readings readings,
            double operations,
            @Nullable String refusal) {}

    public static void main(String[] arguments) throws IOException {
        DataInputStream in = new DataInputStream(System.in);
        Job job = Json.MAPPER.readValue(in.readUTF(), Job.class);
        Host host = Host.LOCAL;
        try {
            // CPUs differ in their noise, so all variants use the same one. Memory is placed near the CPU that first
            // touches it.
            Affinity.pin(List.of(host.cpus().getLast()));
            serve(
                    in,
                    switch (job.workload()) {
                        case WorkloadSpec.Chase chase ->
                            PointerChase.map(host, chase, job.pages(), new SplittableRandom(job.seed()));
                        case WorkloadSpec.Records records -> AdjacentRecords.start(host, records, job.pages());
                        case WorkloadSpec.Segment segment -> FirstTouch.map(host, segment, job.pages());
                    });
        } catch (Unavailable e) {
            answer(Json.write(new Report(0, List.of(), Readings.NONE, 0, e.getMessage())));
        }
    }

    private static void serve(DataInputStream in, Microbenchmark benchmark) throws IOException {
        for (int request; (request = in.read()) >= 0; ) {
            if (request == REPORT) {
                answer(Json.write(new Report(
                        benchmark.address(),
                        benchmark.evidence(),
                        benchmark.readings(),
                        (double) benchmark.operations(),
                        null)));
                continue;
            }
            boolean measuringBegins = in.readLong() == 0;
            if (measuringBegins) {
                benchmark.reset();
            }
            benchmark.run(in.readLong(), request == SLICE);
            answer(DONE.concat(Long.toString(benchmark.shortestSlice().toNanos())));
        }
    }

    private static void answer(String line) {
        System.out.writeBytes(line.concat("\n").getBytes(UTF_8));
        System.out.flush();
    }
}
