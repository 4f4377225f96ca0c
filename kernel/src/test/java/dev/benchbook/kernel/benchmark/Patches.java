package dev.benchbook.kernel.benchmark;

import static java.time.Duration.ofMillis;

import dev.benchbook.analysis.Results;
import dev.benchbook.bisect.Bisection;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.process.Command;
import dev.benchbook.source.Source;
import dev.benchbook.treatment.Build;
import dev.benchbook.workload.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Code layout and bisection. */
final class Patches {
    /** On many processors, the speed of its loop depends on where that lies in a cache line. */
    private static final String SUM = """
            #include <stdio.h>
            #define UNUSED "15"
            #define PASSES 60000
            void unused(void) { __asm__(".skip " UNUSED); }
            static unsigned char data[4096];
            __attribute__((noinline)) unsigned long sum(const unsigned char *bytes, long count) {
                unsigned long total = 0;
                for (long i = 0; i < count; i++) {
                    total += bytes[i] ^ i;
                    if (total == 12345678901L) total++;
                }
                return total;
            }
            int main(int argc, char **argv) {
                unsigned long total = 0;
                data[argc] = 1;
                for (int pass = 0; pass < PASSES; pass++) {
                    __asm__ volatile("" ::: "memory");
                    total |= sum(data, sizeof data);
                }
                printf("%lu\\n", total);
            }
            """;

    private static final String COMMAND =
            "mkdir \"$PREFIX/bin\" && cc -O2 -fno-tree-vectorize -o \"$PREFIX/bin/sum\" sum.c";

    private Patches() {}

    private static String commit(Path repository, String subject, String text) throws IOException {
        Files.writeString(repository.resolve("sum.c"), text);
        return Command.of(
                        "sh",
                        "-c",
                        "git init -q && git add . && git -c user.name=b -c user.email=b@example.invalid commit -q --allow-empty -m \"$0\" && git rev-parse HEAD",
                        subject)
                .in(repository)
                .attempt()
                .orFail("commit")
                .strip();
    }

    /** Three patches only lengthen a function that is never called. Two add work, one of them with such a shift. */
    static void layout() throws IOException {
        Path repository = Files.createTempDirectory(Path.of("").toAbsolutePath(), "layout");
        Map<String, String> commits = new LinkedHashMap<>();
        String base = commit(repository, "base", SUM);
        for (int bytes : List.of(16, 32, 48)) {
            commits.put(
                    bytes + " unused bytes",
                    commit(repository, "shift", SUM.replace("\"15\"", "\"" + (15 + bytes) + "\"")));
        }
        commits.put("5% more work", commit(repository, "work", SUM.replace("60000", "63000")));
        commits.put(
                "30% more work and 16 unused bytes",
                commit(repository, "both", SUM.replace("60000", "78000").replace("\"15\"", "\"31\"")));
        Source drawn = Source.git(repository).build(COMMAND);
        for (Source source : List.of(drawn.fixedLayout(), drawn)) {
            Experiment experiment = Experiment.of("layout")
                    .workload(Program.of("sum"))
                    .baseline("base", Build.from(source.at(base)))
                    .warmup(Duration.ZERO)
                    .measure(ofMillis(400))
                    .rounds(source.equals(drawn) ? 40 : 10);
            for (Map.Entry<String, String> patch : commits.entrySet()) {
                experiment = experiment.variant(patch.getKey(), Build.from(source.at(patch.getValue())));
            }
            Results results = experiment.run();
            commits.keySet()
                    .forEach(patch -> Benchmarks.say(
                            (source.equals(drawn) ? "drawn, " : "fixed, ") + patch + ", "
                                    + results.compare(patch).verdict(),
                            results.compare(patch)));
        }
    }

    /** Of 24 commits, the 5th adds 20% of work, the 12th does not build, and the 19th adds 6%. */
    static void bisect() throws IOException {
        Path repository = Files.createTempDirectory(Path.of("").toAbsolutePath(), "bisect");
        List<String> commits = new ArrayList<>();
        for (int position = 0; position <= 24; position++) {
            String passes = position >= 19 ? "76320" : position >= 5 ? "72000" : "60000";
            commits.add(commit(
                    repository,
                    "Commit " + position,
                    SUM.replace("60000", passes) + (position == 12 ? "broken" : "// " + position)));
        }
        long began = System.nanoTime();
        Bisection found = Experiment.of("planted")
                .workload(Program.of("sum"))
                .warmup(Duration.ZERO)
                .bisect(Source.git(repository).build(COMMAND), commits.getFirst(), commits.getLast());
        Benchmarks.say(
                "%s%nculprits at %s, in %.0f s",
                found, found.culprits().stream().map(commits::indexOf).toList(), (System.nanoTime() - began) / 1e9);
        found.chart().save(Path.of("bisect.png"));
    }
}
