package dev.benchbook.system;

import dev.benchbook.failure.Unavailable;
import dev.benchbook.host.HostSettings;
import dev.benchbook.host.HugePagePool;
import dev.benchbook.host.Journal;
import dev.benchbook.process.ProcessOwner;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Internal. The changes to the machine that a plan needs: host settings, and huge pages for a mapping of so many bytes. */
public record HostChanges(LaunchPlan plan, long mappedBytes) {
    public Optional<HugePagePool> pool() {
        return new PlannedPages(plan).pool();
    }

    /** Throws {@link Unavailable} if this machine or account cannot follow the plan. */
    public void check() {
        if (!plan.obstacles().isEmpty()) {
            throw new Unavailable(String.join(" ", plan.obstacles()));
        }
        plan.hostSettings().forEach(new HostSettings(plan.host())::check);
        pool().ifPresent(pool -> pool.check(pool.pagesFor(mappedBytes)));
    }

    /** Makes the changes, and hands over each one's lease as it is made. */
    public void apply(Journal journal, Consumer<ProcessOwner.Lease> leases) {
        plan.hostSettings()
                .forEach((path, value) -> leases.accept(new HostSettings(plan.host()).set(journal, path, value)));
        plan.hostOptions().commands().forEach(commands -> leases.accept(commands.change(journal)));
        pool().ifPresent(pool -> {
            long pages = pool.pagesFor(mappedBytes);
            List<Integer> nodes = plan.process().affinity().nodes();
            if (nodes.size()
                    > 1) { // interleaving needs a share on each, and must not use up what a bound variant has yet to
                // touch
                nodes.forEach(node -> leases.accept(new HugePagePool(plan.host(), pool.pageSize(), node)
                        .provide(journal, Math.ceilDiv(pages, nodes.size()))));
            }
            leases.accept(pool.provide(journal, pages));
        });
    }

    /** What {@link #apply} would do, apart from the pool. */
    public List<String> describe() {
        List<String> changes = new ArrayList<>();
        plan.hostSettings()
                .forEach((path, value) -> plan.host()
                        .setting(path)
                        .filter(old -> !old.equals(value))
                        .ifPresent(old -> changes.add("set " + path + " from " + old + " to " + value)));
        plan.hostOptions()
                .commands()
                .forEach(
                        commands -> changes.add("run " + commands.apply() + ", and undo that with " + commands.undo()));
        return changes;
    }

    /** Whether these changes would reach a variant with another plan that is up at the same time. */
    public boolean affect(LaunchPlan other) {
        return !other.hostOptions().commands().containsAll(plan.hostOptions().commands())
                || plan.hostSettings().entrySet().stream()
                        .anyMatch(setting -> !setting.getValue()
                                        .equals(other.hostSettings().get(setting.getKey()))
                                && !plan.host().setting(setting.getKey()).equals(Optional.of(setting.getValue()))
                                && !new PlannedPages(other).ignores(setting.getKey()));
    }
}
