package dev.benchbook.kernel;

import dev.benchbook.analysis.Results;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.experiment.Factor;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.treatment.Cpus;
import dev.benchbook.treatment.HugePages;
import dev.benchbook.treatment.Numa;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Memory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import tech.tablesaw.api.Table;

/** Runs inside the guest that .ci/numa/run boots. It prints evidence alone, because an emulator's speeds mean nothing. */
public final class TwoNodesCheck {
    private static final String LOCAL = "100% on node 0";
    private static final String REMOTE = "100% on node 1";
    private static final String BOTH = "(4\\d|5\\d)% on node 0, (4\\d|5\\d)% on node 1";

    private static int failures;

    private TwoNodesCheck() {}

    public static void main(String[] arguments) throws IOException {
        check(
                "nodes",
                "0-1",
                Files.readString(Path.of("/sys/devices/system/node/online")).strip());
        Experiment chase = Experiment.of("chase").workload(Memory.pointerChase("16MB"));
        placements(chase);
        placements(Experiment.of("server", Postgres.find().set("shared_buffers", "32MB"))
                .workload(Jdbc.selectOnly()));

        // Free pages on one node must neither serve a variant that needs the other's, nor be taken away.
        Files.writeString(pool(0), "40");
        Results results = run(chase.baseline("remote", Numa.remote(), HugePages.of("2MB"))
                .variant("remote to CPU 1", Cpus.server(1), Numa.remote(), HugePages.of("2MB"))
                .variant("interleaved", Numa.interleaved(), HugePages.of("2MB")));
        checkEvidence(results, "remote", "NUMA nodes", REMOTE);
        checkEvidence(results, "remote to CPU 1", "NUMA nodes", LOCAL);
        checkEvidence(results, "interleaved", "NUMA nodes", BOTH);
        check("pools afterwards", "40 0", pools());
        System.exit(Math.min(1, failures));
    }

    private static void placements(Experiment experiment) throws IOException {
        Results results = run(experiment
                .baseline("local", Numa.local())
                .variant("remote", Numa.remote())
                .variant("interleaved", Numa.interleaved())
                .factor(Factor.of("pages").level("4 kB", HugePages.off()).level("2 MB", HugePages.of("2MB"))));
        for (String pages : List.of("4 kB", "2 MB")) {
            checkEvidence(results, "local, pages=" + pages, "NUMA nodes", LOCAL);
            checkEvidence(results, "remote, pages=" + pages, "NUMA nodes", REMOTE);
            checkEvidence(results, "interleaved, pages=" + pages, "NUMA nodes", BOTH);
            checkEvidence(results, "remote, pages=" + pages, "pages", ".* on pages of " + pages);
        }
        check("pools afterwards", "0 0", pools());
    }

    private static Results run(Experiment experiment) {
        Results results = experiment
                .warmup(Duration.ZERO)
                .measure(Duration.ofSeconds(1))
                .rounds(1)
                .run();
        check(
                "variants that could not start together",
                "false",
                Boolean.toString(results.method().contains("could not provide")));
        check(
                "trials",
                "complete",
                String.join(
                        ", ", results.table().stringColumn("status").unique().asList()));
        results.warnings().stream()
                .filter(warning -> warning.contains("failed"))
                .forEach(System.out::println);
        return results;
    }

    private static void checkEvidence(Results results, String variant, String subject, String pattern) {
        Table all = results.evidence();
        Table own = all.where(all.stringColumn("variant")
                .isEqualTo(variant)
                .and(all.stringColumn("subject").isEqualTo(subject)));
        check(
                results.name() + ", " + variant + ", before and after",
                pattern + "; " + pattern,
                String.join("; ", own.stringColumn("found").asList()));
    }

    private static Path pool(int node) {
        return Path.of("/sys/devices/system/node/node" + node + "/hugepages/hugepages-2048kB/nr_hugepages");
    }

    private static String pools() throws IOException {
        return Files.readString(pool(0)).strip() + " "
                + Files.readString(pool(1)).strip();
    }

    private static void check(String what, String pattern, String found) {
        boolean holds = found.matches(pattern);
        failures += holds ? 0 : 1;
        System.out.println(
                (holds ? "ok      " : "FAILED  ") + what + ": " + found + (holds ? "" : ", and not " + pattern));
    }
}
