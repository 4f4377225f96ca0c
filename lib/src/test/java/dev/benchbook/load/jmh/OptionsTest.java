package dev.benchbook.load.jmh;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.LeakCheckingFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.treatment.Env;
import dev.benchbook.treatment.Jvm;
import dev.benchbook.workload.Jmh;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What plain JMH and a plain JVM accept. */
@Tag("server")
class OptionsTest extends LeakCheckingFixture {
    private static Experiment once(String source) {
        return Experiment.of("options")
                .workload(Jmh.source(source))
                .warmup(Duration.ZERO)
                .measure(ofMillis(50))
                .rounds(1);
    }

    @Test
    void theHeapIsWhatTheOptionsComeToHoweverTheyAreWritten() throws IOException {
        Path file = Files.writeString(folder.resolve("options"), "-Xmx96m\n");
        Results results =
                once("@Fork(jvmArgs = {\"-server\", \"--add-opens\", \"java.base/java.lang=ALL-UNNAMED\"}) public class Empty { @Benchmark public void run() {} }")
                        .baseline("share", Jvm.options("-XX:MaxRAM=1g", "-XX:MaxRAMPercentage=25"))
                        .variant("file", Jvm.options("-XX:VMOptionsFile=" + file, "-XX:+UseEpsilonGC"))
                        .variant("variable", Env.of("JAVA_TOOL_OPTIONS", "-Xmx64m"))
                        .run();
        assertThat(statuses(results).values())
                .as(results.toString())
                .containsExactly("complete", "complete", "complete");
        assertThat(Stream.of("share", "file", "variable")
                        .map(name -> found(results, name, "MaxHeapSize").getFirst()))
                .containsExactly("256 MB", "96 MB", "64 MB");
    }

    @Test
    void aChangedFileOfArgumentsIsAnotherExperiment() throws IOException {
        Path file = Files.writeString(folder.resolve("arguments"), "-Xmx96m\n");
        Experiment experiment =
                once("public class Empty { @Benchmark public void run() {} }").baseline("A", Jvm.options("@" + file));
        assertThat(found(experiment.runOrLoad(), "A", "MaxHeapSize")).containsOnly("96 MB");
        Files.writeString(file, "-Xmx64m\n");
        assertThat(found(experiment.runOrLoad(), "A", "MaxHeapSize")).containsOnly("64 MB");
    }

    @Test
    void aFileOfCompilerCommandsLeavesJmhsOwnInForce() throws IOException {
        Path commands = Files.writeString(folder.resolve("commands"), "quiet\n");
        Results results = once("""
                @State(Scope.Thread) @Fork(jvmArgs = "-Xmx64m") public class Hints {
                    @Setup public void check() {
                        var flags = java.lang.management.ManagementFactory.getPlatformMXBean(com.sun.management.HotSpotDiagnosticMXBean.class);
                        if (!flags.getVMOption("CompileCommand").getValue().contains("blackhole,")) throw new IllegalStateException();
                    }
                    @Benchmark public void run() {}
                }
                """)
                .baseline("A", Jvm.options("-XX:CompileCommandFile=" + commands))
                .run();
        assertThat(statuses(results).values()).as(results.toString()).containsExactly("complete");
    }

    @Test
    void aGroupThatIsLeftWaitingIsReleased() {
        Results results = once("""
                @State(Scope.Group) @Fork(jvmArgs = "-Xmx64m") public class Relay {
                    final java.util.concurrent.SynchronousQueue<Integer> baton = new java.util.concurrent.SynchronousQueue<>();
                    @Benchmark @Group("race") public void give() throws InterruptedException { baton.put(1); Thread.sleep(30); }
                    @Benchmark @Group("race") public int take() throws InterruptedException { return baton.take(); }
                }
                """)
                .baseline("A")
                .warmup(ofMillis(250))
                .timeout(ofSeconds(30))
                .run();
        assertThat(statuses(results).values()).as(results.toString()).containsExactly("complete");
    }
}
