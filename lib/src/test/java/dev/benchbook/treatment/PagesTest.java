package dev.benchbook.treatment;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.benchbook.analysis.Results;
import dev.benchbook.host.Host;
import dev.benchbook.host.TransparentPages;
import dev.benchbook.probe.Probes;
import dev.benchbook.process.Command;
import dev.benchbook.testing.WholeMachine;
import dev.benchbook.text.Units;
import dev.benchbook.workload.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("host")
@WholeMachine
class PagesTest extends NativeFixture {
    private static final TransparentPages MACHINE = new TransparentPages(Host.LOCAL);

    private static void assumeSizes(boolean shared) {
        assumeRoot();
        assumeTrue(MACHINE.sizes(shared).contains(64 * Units.KB), "this kernel has no transparent pages of 64 kB");
    }

    private static String controls() {
        return Command.of("sh", "-c", "cd " + TransparentPages.DIRECTORY + " && grep . *enabled */*enabled")
                .attempt()
                .output();
    }

    @Test
    void aProgramGetsTheSizeThatWasAskedForAndTheControlsArePutBack() throws IOException {
        assumeSizes(false);
        String before = controls();
        Program faults = compile(
                "faults.c",
                "#include <stdio.h>\n#include <sys/resource.h>\n"
                        + HEAP.replace(
                                "return 0;",
                                "struct rusage u; getrusage(RUSAGE_SELF, &u); fprintf(stderr, \"faults %ld\", u.ru_minflt);"));
        Results results = once(faults.metric("faults", "", "faults (\\d+)"))
                .baseline("A", HugePages.off())
                .variant("64", HugePages.transparent("64kB"))
                .variant("2048", HugePages.transparent("2MB"))
                .variant("none", HugePages.transparent("1GB"))
                .run();

        assertComplete(results, "A", "64", "2048");
        assertThat(results.figures("A", "faults")[0]).isBetween(6144.0, 6500.0);
        assertThat(results.figures("64", "faults")[0]).isBetween(384.0, 700.0);
        assertThat(found(results, "64", "pages").getFirst())
                .containsPattern("9\\d% on transparent huge pages of 64 kB");
        assertThat(found(results, "64", "Linux's count")).hasSize(1);
        assertNotRun(results, "none", "no transparent huge pages of 1 GB", "64 kB");
        assertThat(controls()).isEqualTo(before);
    }

    @Test
    void offRulesOutASizeThatTheMachineGivesToAll() throws IOException {
        assumeSizes(false);
        Path control = Path.of(TransparentPages.DIRECTORY, "hugepages-64kB/enabled");
        String before = Host.LOCAL.setting(control.toString()).orElseThrow();
        Files.writeString(control, "always");
        try {
            Results results = once(compile("heap.c", HEAP))
                    .baseline("A")
                    .variant("off", HugePages.off())
                    .run();

            assertComplete(results, "A", "off");
            assertThat(found(results, "A", "pages").getFirst()).contains("% on transparent huge pages");
            assertThat(found(results, "off", "pages").getFirst()).endsWith("none on huge pages");
        } finally {
            Files.writeString(control, before);
        }
    }

    @Test
    @Tag("server")
    void aServerGetsThatSizeForItsBuffersAndItsCodeKeepsItsSymbols() {
        assumeSizes(true);
        Results results = brief("code")
                .measure(ofMillis(700))
                .probes(Probes.PROFILE)
                .baseline("A", HugePages.off())
                .variant("B", HugePages.transparent("64kB"), HugePages.code())
                .variant("C", HugePages.off(), HugePages.code())
                .run();

        assertComplete(results, "A", "B", "C");
        assertThat(found(results, "B", "pages")).allMatch(text -> text.contains("transparent huge pages of 64 kB"));
        assertThat(found(results, "A", "code")).hasSize(2).allMatch(text -> text.contains("none moved"));
        assertThat(found(results, "C", "code"))
                .hasSize(2)
                .allMatch(text -> text.matches(".* (100|[6-9]\\d)% of postgres.*"));
        assertThat(results.probe("profile").stream()
                        .filter(row -> row.getString("variant").equals("C"))
                        .map(row -> row.getString("label")))
                .anyMatch(stack -> stack.startsWith("PostgresMain;") && stack.contains("PortalRun"));
    }

    @Test
    void aProgramsCodeIsMovedIfItCanFillAPage() throws IOException {
        Program large = compile("large.c", """
                #include <unistd.h>
                __attribute__((noinline)) void busy(void) { for (volatile int i = 0; i < 100000000; i++); }
                int main(void) { busy(); __asm__ volatile(".fill 5000000, 1, 0x90"); return 0; }
                """);
        Results results = once(large)
                .probes(Probes.PROFILE)
                .baseline("A")
                .variant("B", HugePages.code())
                .variant("small", compile("small.c", HEAP), HugePages.code())
                .run();

        assertComplete(results, "A", "B");
        assertThat(found(results, "B", "code").getFirst()).containsPattern("(100|[5-9]\\d)% of large-c");
        assertThat(results.probe("profile").stream()
                        .filter(row -> row.getString("variant").equals("B"))
                        .map(row -> row.getString("label")))
                .anyMatch(stack -> stack.endsWith("main;busy"));
        assertNotRun(results, "small", "too small to fill a huge page");
    }

    @Test
    void otherAllocatorsGetThemByTheirOwnSwitches() throws IOException {
        assumeRoot();
        Treatment jemalloc = allocator("libjemalloc.so.2");
        Treatment mimalloc = allocator("libmimalloc.so.2");
        Results results = once(compile(
                        "heap.c",
                        HEAP.replace(
                                "char *volatile p = malloc(24 << 20); memset(p, 1, 24 << 20);",
                                "for (int i = 0; i < 50000; i++) memset(malloc(1000), 1, 1000);")))
                .wholeTrials()
                .baseline("A", HugePages.off(), mimalloc)
                .variant("je", HugePages.transparent(), jemalloc, Env.of("MALLOC_CONF", "narenas:1"))
                .variant("mi", HugePages.transparent(), mimalloc)
                .variant("mi pool", HugePages.of("2MB"), mimalloc)
                .variant("je pool", HugePages.of("2MB"), jemalloc)
                .run();

        assertComplete(results, "A", "je", "mi", "mi pool");
        assertThat(found(results, "je", "$MALLOC_CONF")).contains("thp:always,narenas:1");
        assertThat(found(results, "mi pool", "pages").getFirst()).contains("% on pages of 2 MB");
        assertNotRun(results, "je pool", "jemalloc, which has no switch for explicit");
    }

    @Test
    void goGetsThemToo() throws IOException {
        assumeRoot();
        assumeTrue(Command.of("go", "version").attempt().status() == 0, "Go is not installed");
        Files.writeString(folder.resolve("heap.go"), """
                package main
                import "time"
                func main() { b := make([]byte, 64<<20); for i := range b { b[i] = 1 }; time.Sleep(60 * time.Millisecond); print(b[9]) }
                """);
        Command.of("go", "build", "heap.go")
                .in(folder)
                .environment("GOCACHE", folder + "/cache")
                .environment("GOPATH", folder + "/go")
                .attempt()
                .orFail("build");
        Results results = once(Program.of(folder + "/heap"))
                .baseline("A", HugePages.off())
                .variant("B", HugePages.transparent())
                .variant("placed", Alignment.malloc(64))
                .run();

        assertComplete(results, "A", "B");
        assertThat(found(results, "B", "pages").getFirst()).contains("% on transparent huge pages");
        assertNotRun(results, "placed", "Go's allocator built in");
    }
}
