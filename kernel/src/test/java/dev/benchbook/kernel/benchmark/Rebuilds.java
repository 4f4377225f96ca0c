package dev.benchbook.kernel.benchmark;

import dev.benchbook.experiment.Experiment;
import dev.benchbook.source.Source;
import dev.benchbook.text.Units;
import dev.benchbook.treatment.Build;
import dev.benchbook.workload.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Builds the PostgreSQL in the git repository POSTGRES_SOURCE: with a cold cache, then with the patch POSTGRES_PATCH, and that again without the cache. */
final class Rebuilds {
    private Rebuilds() {}

    static void run() throws IOException {
        Source source = Source.git(System.getenv("POSTGRES_SOURCE"));
        Source patched = source.patch(Path.of(System.getenv("POSTGRES_PATCH")));
        double first = seconds(source, "CCACHE_RECACHE=1", "first");
        double second = seconds(patched, "CCACHE_COMPRESS=1", "second");
        double clean = seconds(patched, "CCACHE_DISABLE=1", "clean");
        Benchmarks.say(
                "first %.0f s, second %.0f s, without the cache %.0f s: %.2f and %.2f",
                first, second, clean, second / first, second / clean);
        for (String other : List.of("first", "clean")) {
            List<String> objects = new ArrayList<>(Files.readAllLines(Path.of("second.objects")));
            int count = objects.size();
            objects.removeAll(Files.readAllLines(Path.of(other + ".objects")));
            Benchmarks.say(
                    "of %d objects, these differ from the %s build's: %s",
                    count,
                    other,
                    objects.stream().map(line -> line.split(" +")[1]).toList());
        }
    }

    /** Until the build is ready to be measured. The time makes it one that has not been made. */
    private static double seconds(Source source, String variable, String name) {
        String command =
                "export %s; ./configure --prefix=\"$PREFIX\" --without-icu --without-readline --without-zlib && make -j2 install-world-bin && find . -name '*.o' | xargs sha256sum >'%s' # %s"
                        .formatted(variable, Path.of(name + ".objects").toAbsolutePath(), Instant.now());
        Experiment experiment = Experiment.of("rebuild")
                .workload(Program.of("postgres", "--version"))
                .baseline("A", Build.from(source.build(command)))
                .warmup(Duration.ZERO)
                .measure(Duration.ofMillis(10))
                .rounds(1);
        Instant began = Instant.now();
        return Units.seconds(
                Duration.between(began, experiment.run().run().header().started()));
    }
}
