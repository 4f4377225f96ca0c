package dev.benchbook.system.memory;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.ExperimentFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.host.Host;
import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.system.PageKind;
import dev.benchbook.treatment.Cpus;
import dev.benchbook.treatment.HugePages;
import dev.benchbook.workload.Memory;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class MemoryTest extends ExperimentFixture {
    @Test
    void microbenchmarksRunWithoutAServerAndProveThemselves() {
        Results results = brief(Experiment.of("memory"))
                .everywhere(HugePages.off())
                .baseline("chase", Memory.pointerChase("1MB"), Cpus.server(0))
                .variant("records", Memory.adjacentRecords().offset(32).threads(1))
                .variant("shmget", Memory.shmget("3MB"))
                .variant("crowd", Memory.adjacentRecords().threads(9000))
                .run();
        assertThat(results.table().stringColumn("status").asList()).containsExactly("complete", "complete", "complete");
        assertThat(found(results, "chase", "CPUs")).containsExactly("[0]", "[0]");
        assertThat(found(results, "records", "first record")).contains("32 mod " + Host.LOCAL.cacheLine());
        assertThat(found(results, "shmget", "segment")).contains("from shmget");
        assertThat(figure(results.table(), "shmget", "mapped")).isEqualTo(3072);
        assertThat(results.compare("crowd").toString()).contains("a CPU for each of 9000 threads");
    }

    @Test
    void aChaseVisitsEveryLineOnce() {
        long start = PointerChase.map(
                        Host.LOCAL, new WorkloadSpec.Chase("64kB"), PageKind.ORDINARY, new SplittableRandom(1))
                .address();
        int lines = 65536 / Host.LOCAL.cacheLine();
        assertThat(LongStream.iterate(start, at -> MemoryRegion.ALL.get(JAVA_LONG, at))
                        .limit(2L * lines)
                        .distinct()
                        .count())
                .isEqualTo(lines);
    }
}
