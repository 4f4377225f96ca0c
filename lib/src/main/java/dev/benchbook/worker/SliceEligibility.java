package dev.benchbook.worker;

import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNullElse;

import dev.benchbook.host.Directories;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.Transactions;
import dev.benchbook.model.WorkloadSpec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Decides whether the variants of a block may share a round in slices. */
final class SliceEligibility {
    static final String LONG_TRANSACTIONS = "transactions take longer than a tenth of a slice";

    /** Pausing a server stops neither the kernel's writeback nor the server's timers. */
    private static final Pattern STORAGE = Pattern.compile(
            ".*(wal|checkpoint|vacuum|fsync|commit|full_page|bgwriter|flush|archive|shared_buffers|(^|_)io_|compression).*");

    /** The shorter the slices, the more of the machine's noise cancels. */
    private static final Duration SHORT = ofMillis(20);

    private static final Duration LONG = ofMillis(100);

    private SliceEligibility() {}

    /** The length to try first. */
    static Duration length(List<ResolvedVariant> block, Schedule schedule) {
        return requireNonNullElse(
                schedule.slicing().slice(),
                block.stream()
                                .anyMatch(subject ->
                                        subject.writes || subject.variant.workload() instanceof WorkloadSpec.FreeSpace)
                        ? LONG
                        : SHORT);
    }

    /** The length to try after one that transactions of this length were too long for. */
    static Optional<Duration> longer(Duration tried, Duration transaction, Schedule schedule) {
        return Optional.of(LONG)
                .filter(_ ->
                        schedule.slicing().slice() == null && tried.equals(SHORT) && transaction.compareTo(SHORT) < 0);
    }

    /** Whether these slices would be longer, or be given up, if the load turned out to write. */
    static boolean assumesNoWrites(List<ResolvedVariant> block, Duration slice, Schedule schedule) {
        return block.stream().noneMatch(subject -> subject.writes)
                && block.stream().anyMatch(ResolvedVariant::mayWrite)
                && (storageDifference(block).isPresent()
                        || (schedule.slicing().slice() == null && slice.equals(SHORT)));
    }

    /** What the variants differ in that would spill into each other's slices under a load that writes. */
    static Optional<String> storageDifference(List<ResolvedVariant> block) {
        return block.stream()
                .flatMap(subject -> subject.settings.keySet().stream())
                .filter(name -> STORAGE.matcher(name).matches()
                        && differ(block, subject -> subject.settings.getOrDefault(name, "")))
                .findFirst()
                .or(() -> Optional.of("their storage")
                        .filter(_ -> differ(
                                block, subject -> List.of(subject.setup.walInMemory(), subject.setup.dataInMemory()))));
    }

    private static boolean differ(List<ResolvedVariant> block, Function<ResolvedVariant, Object> property) {
        return block.stream().map(property).distinct().count() > 1;
    }

    /** For each block that must run as whole trials, the reason, under the name of its baseline. */
    static Map<String, String> reasons(List<List<ResolvedVariant>> blocks, Schedule schedule) {
        Map<String, String> reasons = new TreeMap<>();
        blocks.forEach(block -> against(block, schedule)
                .ifPresent(reason -> reasons.put(block.getFirst().variant.block(), reason)));
        return reasons;
    }

    private static Optional<String> against(List<ResolvedVariant> block, Schedule schedule) {

        if (!block.getFirst().hasServer()) {
            return Optional.of("each trial is a process of its own");
        }
        if (block.stream().anyMatch(subject -> subject.workload().driver() == Transactions.Driver.PGBENCH)) {
            return Optional.of("pgbench cannot move between servers");
        }
        if (schedule.slicing().whole() || schedule.order().batched()) {
            return Optional.of(schedule.order().batched() ? "the order is batched" : "that was asked for");
        }
        if (block.size() == 1) {
            return Optional.of("there is only one variant to run");
        }
        if (block.stream().anyMatch(one -> block.stream().anyMatch(other -> one.setup.isAffectedBy(other.setup)))) {
            return Optional.of("the variants need different machine-wide settings");
        }
        if (differ(block, subject -> subject.setup.clientCpus())) {
            return Optional.of("the variants pin the same clients differently");
        }
        Optional<String> storage = storageDifference(block);
        if (storage.isPresent() && block.stream().anyMatch(subject -> subject.writes)) {
            return Optional.of("the load writes and the variants differ in " + storage.get()
                    + ", whose effects would spill into each other's slices");
        }
        if (!ResolvedVariant.fit(block)) {
            return Optional.of("memory does not hold all the servers at once");
        }
        return block.stream().mapToLong(ResolvedVariant::disk).sum() > Directories.space(Directories.scratch())
                ? Optional.of("the disk does not hold all the servers at once")
                : Optional.empty();
    }
}
