package dev.benchbook.treatment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchbook.ExperimentFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.host.Host;
import dev.benchbook.host.Mapping;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.ProcessView;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Memory;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EnvTest extends ExperimentFixture {
    private static final String AWKWARD = "it's \"$HOME\"; `id` = é\nline two";
    private static final String TUNABLES = "glibc.malloc.arena_max=1:glibc.malloc.tcache_count=0";

    @Test
    @Tag("server")
    void aServerGetsItsVariablesAsTheyWereWrittenAndALibraryThatIsNotLoadedFailsTheTrial() {
        // B's script divides by zero unless its own backend has the library.
        Results results = brief("env")
                .baseline("A")
                .variant(
                        "B",
                        Jdbc.script(
                                "SELECT 1 / count(*) FROM regexp_matches(encode(pg_read_binary_file('/proc/self/maps'), 'escape'), 'libanl') "),
                        Env.of("NOTE", AWKWARD),
                        Env.of("GLIBC_TUNABLES", TUNABLES),
                        Env.of("LD_PRELOAD", "libanl.so.1"))
                .variant("typo", Env.of("LD_PRELOAD", "/usr/lib/libjemaloc.so"))
                .run();
        assertThat(statuses(results)).isEqualTo(Map.of("A", "complete", "B", "complete", "typo", "failed"));
        assertThat(found(results, "B", "$NOTE")).containsExactly(AWKWARD, AWKWARD);
        assertThat(found(results, "B", "$GLIBC_TUNABLES")).containsExactly(TUNABLES, TUNABLES);
        assertThat(results.compare("typo").toString()).contains("libjemaloc.so", "Give the full path");
    }

    @Test
    void aMicrobenchmarkGetsThemToo() {
        Results results = brief(Experiment.of("env"))
                .workload(Memory.pointerChase("16kB"))
                .baseline("A", Env.of("NOTE", AWKWARD), Env.of("EMPTY", ""), Env.of("MALLOC_ARENA_MAX", 1))
                .run();
        assertThat(found(results, "A", "$NOTE")).containsExactly(AWKWARD, AWKWARD);
        assertThat(found(results, "A", "$MALLOC_ARENA_MAX")).containsExactly("1", "1");
    }

    @ParameterizedTest
    @CsvSource({"'A=1|', 1, true", "'A=12|', 12, false", "'BA=1|', not set, false", "'B=A=1|A=2|', 2, false"})
    void theEvidenceIsTheProcessesOwn(String environ, String found, boolean holds) {
        ProcessView process = new ProcessView() {
            @Override
            public String procFile(String name) {
                return "";
            }

            @Override
            public String environ() {
                return environ.replace('|', '\0');
            }

            @Override
            public Mapping memory() {
                throw new UnsupportedOperationException();
            }
        };
        assertThat(new Env.Variable("A", "1")
                        .verify(LaunchPlan.of(Host.LOCAL, LaunchPlan.MemoryKind.PRIVATE, Capabilities.NONE), process))
                .containsExactly(Evidence.of("$A", "1", found, holds));
    }

    @Test
    void mistakesAreRefusedAsTheyAreWritten() {
        assertThatThrownBy(() -> Env.of("A=1", "")).hasMessageContaining("not the name of an environment variable");
        assertThatThrownBy(() -> Env.of("A", "\0")).hasMessageContaining("NUL");
        assertThatThrownBy(() -> Experiment.of("twice")
                        .workload(Memory.mmap("1MB"))
                        .baseline("A", Env.of("A", 1), Env.of("A", 2))
                        .plan())
                .hasMessageContaining("two treatments");
    }
}
