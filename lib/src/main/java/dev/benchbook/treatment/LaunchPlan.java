package dev.benchbook.treatment;

import dev.benchbook.host.Host;
import dev.benchbook.host.HostSettings;
import dev.benchbook.host.HugePagePool;
import dev.benchbook.host.Journal;
import dev.benchbook.host.Machine;
import dev.benchbook.model.Require;
import dev.benchbook.model.ServerSpec;
import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.model.TreatmentSpec.Pages;
import dev.benchbook.model.TreatmentSpec.Placement;
import dev.benchbook.model.Unavailable;
import dev.benchbook.model.Units;
import dev.benchbook.model.WorkloadSpec;
import dev.benchbook.postgres.ServerModule;
import dev.benchbook.process.Affinity;
import dev.benchbook.process.Libc;
import dev.benchbook.process.ProcessOwner;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Internal. What a variant's treatments come to on one machine. Working it out changes nothing. */
public final class LaunchPlan {
    private static final String TRANSPARENT = "/sys/kernel/mm/transparent_hugepage/";
    private static final String GROUP = "/proc/sys/vm/hugetlb_shm_group";
    private static final String NO_GROUP = "65533";
    private static final Map<String, String> QUIET = Map.of(
            "fsync",
            "off",
            "synchronous_commit",
            "off",
            "full_page_writes",
            "off",
            "autovacuum",
            "off",
            "checkpoint_timeout",
            "1d",
            "max_wal_size",
            "16GB",
            "bgwriter_lru_maxpages",
            "0",
            "backend_flush_after",
            "0");

    private final Host host;
    private final boolean server;
    private final boolean shared;
    private @Nullable Integer descriptorOffset;
    private boolean outsideGroup;
    private boolean noTransparentPages;
    private final Map<String, String> settings = new TreeMap<>();
    private final Map<String, String> knobs = new TreeMap<>();
    private final List<String> obstacles = new ArrayList<>();
    private @Nullable String binaries;
    private @Nullable Pages pages;
    private TreatmentSpec.@Nullable InMemory inMemory;
    private List<Integer> cpus = List.of();
    private List<Integer> clientCpus = List.of();
    private List<Integer> nodes = List.of();

    public LaunchPlan(Host host, @Nullable ServerSpec base, List<TreatmentSpec> treatments, WorkloadSpec workload) {
        this.host = host;
        shared = base != null || workload instanceof WorkloadSpec.Segment;
        server = base != null;
        if (base != null) {
            binaries = base.binaries();
            settings.putAll(base.settings());
        }
        treatments.forEach(this::add);
        provideFor(workload);
        Require.that(
                !(isOn("huge_pages") && "sysv".equalsIgnoreCase(settings.get("shared_memory_type"))),
                "PostgreSQL has explicit huge pages only with mmap. With SysV shared memory, choose HugePages.transparent() or off().");
    }

    private void provideFor(WorkloadSpec workload) {
        if (descriptorOffset != null) {
            settings.put("benchbook.descriptor_offset", descriptorOffset.toString());
        }
        if (workload instanceof WorkloadSpec.FreeSpace map && map.old()) {
            settings.put("benchbook.old_map_blocks", Integer.toString(map.blocks()));
        }
        if (descriptorOffset != null || workload instanceof WorkloadSpec.FreeSpace) {
            ServerModule.preload(settings);
        }
        if (workload instanceof WorkloadSpec.Records records
                && records.threads() > (cpus.isEmpty() ? host.cpus() : cpus).size()) {
            obstacles.add("It needs a CPU for each of " + records.threads() + " threads, and has "
                    + (cpus.isEmpty() ? host.cpus() : cpus).size() + ". Use fewer threads, or a bigger machine.");
        }
        boolean sysv = workload instanceof WorkloadSpec.Segment segment && segment.sysv();
        Require.that(
                sysv || !outsideGroup, "hugetlb_shm_group matters only to Memory.shmget. Leave the treatment out.");
        if (sysv && isOn("huge_pages")) {
            String own = host.field("/proc/self/status", "Gid").orElse("0").split("\\s")[0];
            String allowed = host.setting(GROUP).orElse("");
            boolean inside = own.equals(allowed)
                    || List.of(host.field("/proc/self/status", "Groups")
                                    .orElse("")
                                    .split("\\s+"))
                            .contains(allowed);
            if (inside == outsideGroup) {
                knobs.put(GROUP, outsideGroup ? NO_GROUP : own);
            }
        }
    }

    /** The words that go before a microbenchmark's command. Root may use SHM_HUGETLB from outside the group, unless it gives that up. */
    public List<String> launcher() {
        return outsideGroup && Libc.userId() == 0 ? List.of("setpriv", "--bounding-set=-ipc_lock", "--") : List.of();
    }

    @Nullable
    Integer descriptorOffset() {
        return descriptorOffset;
    }

    private void add(TreatmentSpec treatment) {
        Require.that(
                server
                        || !(treatment instanceof TreatmentSpec.ServerSetting
                                || treatment instanceof TreatmentSpec.Binaries
                                || treatment instanceof TreatmentSpec.InMemory
                                || treatment instanceof TreatmentSpec.Descriptors
                                || (treatment instanceof TreatmentSpec.Pinning pinning && pinning.client())),
                "The experiment has no server, so a treatment of " + treatment.subject()
                        + " would do nothing. Leave it out.");
        switch (treatment) {
            case Pages asked -> pages(asked);
            case TreatmentSpec.ServerSetting(String name, String value) -> settings.put(name, value);
            case TreatmentSpec.Binaries(String folder) -> binaries = folder;
            case TreatmentSpec.Pinning pinning -> pin(pinning);
            case Placement(Placement.Policy policy) -> place(policy);
            case TreatmentSpec.InMemory asked -> inMemory = asked;
            case TreatmentSpec.Descriptors(int offset) -> descriptorOffset = offset;
            case TreatmentSpec.OutsideGroup _ -> outsideGroup = true;
            case TreatmentSpec.QuietHost _ -> {
                QUIET.forEach(settings::putIfAbsent);
                knobs.putAll(Machine.quietSettings(host));
            }
        }
    }

    private void pages(Pages asked) {
        pages = asked;
        settings.put("huge_pages", asked.mode() == Pages.Mode.EXPLICIT ? "on" : "off");
        settings.remove("huge_page_size");
        // The default size is left unsaid, as not every build takes the setting.
        if (asked.mode() == Pages.Mode.EXPLICIT
                && HugePagePool.sizes(host).contains(asked.bytes())
                && asked.bytes() != HugePagePool.defaultSize(host)) {
            settings.put("huge_page_size", asked.bytes() / Units.KB + "kB");
        } else if (asked.mode() == Pages.Mode.TRANSPARENT) {
            // A server does not ask for them with madvise; a microbenchmark does.
            String path = TRANSPARENT + (shared ? "shmem_enabled" : "enabled");
            Optional<String> mode = host.setting(path);
            if (mode.isEmpty()) {
                obstacles.add("This kernel was built without transparent huge pages. Choose explicit ones.");
            } else if (!Set.of("always", "force", "within_size", "madvise").contains(mode.get())) {
                knobs.put(path, shared ? "always" : "madvise");
            }
        }
    }

    private void pin(TreatmentSpec.Pinning pinning) {
        if (!host.cpus().containsAll(pinning.cpus())) {
            obstacles.add("It asks for CPUs " + pinning.cpus() + ", and this process may use " + host.cpus()
                    + ". Choose among those.");
        }
        if (pinning.client()) {
            clientCpus = pinning.cpus();
        } else {
            cpus = pinning.cpus();
        }
    }

    private void place(Placement.Policy policy) {
        List<Integer> all = host.nodes();
        Optional<Integer> home = all.stream()
                .filter(node ->
                        !host.cpusOf(node).isEmpty() && host.cpusOf(node).containsAll(cpus))
                .findFirst();
        if (all.size() < (policy == Placement.Policy.LOCAL ? 1 : 2)) {
            obstacles.add("It needs "
                    + (policy == Placement.Policy.LOCAL
                            ? "a kernel with NUMA support"
                            : "two nodes, and this machine has " + all.size())
                    + ". Run it on a machine with several NUMA nodes.");
        } else if (home.isEmpty()) {
            obstacles.add("The CPUs " + cpus + " are on several NUMA nodes. Choose CPUs of one node.");
        } else {
            cpus = cpus.isEmpty() ? host.cpusOf(home.get()) : cpus;
            nodes = switch (policy) {
                case LOCAL -> List.of(home.get());
                case REMOTE ->
                    all.stream()
                            .filter(node -> !node.equals(home.get()))
                            .limit(1)
                            .toList();
                case INTERLEAVED -> all;
            };
        }
    }

    private boolean isOn(String name) {
        return Set.of("on", "true", "yes", "1")
                .contains(settings.getOrDefault(name, "off").toLowerCase(Locale.ROOT));
    }

    /** Says why this machine or account cannot provide it, for a process that maps so much memory. */
    public void check(long bytes) {
        if (!obstacles.isEmpty()) {
            throw new Unavailable(String.join(" ", obstacles));
        }
        knobs.forEach(new HostSettings(host)::check);
        pool().ifPresent(pool -> pool.check(pool.pagesFor(bytes)));
    }

    /** Makes the changes to the host, and hands over each one's lease as it is made. */
    public void apply(Journal journal, long bytes, Consumer<ProcessOwner.Lease> leases) {
        knobs.forEach((path, value) -> leases.accept(new HostSettings(host).set(journal, path, value)));
        pool().ifPresent(pool -> leases.accept(pool.provide(journal, pool.pagesFor(bytes))));
    }

    /** What {@link #apply} would do, apart from the pool. */
    public List<String> changes() {
        List<String> changes = new ArrayList<>();
        knobs.forEach((path, value) -> host.setting(path)
                .filter(old -> !old.equals(value))
                .ifPresent(old -> changes.add("set " + path + " from " + old + " to " + value)));

        return changes;
    }

    /** The pool to take pages from. A server that merely tries for huge pages gets none reserved, as it would not elsewhere. */
    public Optional<HugePagePool> pool() {
        return isOn("huge_pages")
                ? Optional.of(new HugePagePool(
                        host, pages().bytes(), nodes.size() == 1 && host.nodes().size() > 1 ? nodes.getFirst() : null))
                : Optional.empty();
    }

    /** The pages that the proof looks for, whether a treatment or a plain setting asked for them. */
    public Pages pages() {
        if (pages != null && (pages.mode() == Pages.Mode.EXPLICIT) == isOn("huge_pages")) {
            return pages;
        }
        if (!isOn("huge_pages") && !"try".equalsIgnoreCase(settings.get("huge_pages"))) {
            return new Pages(Pages.Mode.OFF, 0);
        }
        String size = settings.getOrDefault("huge_page_size", "0");
        return new Pages(
                Pages.Mode.EXPLICIT,
                size.equals("0")
                        ? HugePagePool.defaultSize(host)
                        : Units.parseSize(size.matches("\\d+") ? size + "kB" : size));
    }

    /** Whether a treatment decided the pages, in which case transparent ones are either required or ruled out. */
    boolean decidesPages() {
        return pages != null;
    }

    /** The machine-wide settings that would reach this variant if another needed them at the same time. */
    public boolean isAffectedBy(LaunchPlan other) {
        return other.knobs.entrySet().stream()
                .anyMatch(knob -> !knob.getValue().equals(knobs.get(knob.getKey()))
                        && !host.setting(knob.getKey()).equals(Optional.of(knob.getValue()))
                        && !(knob.getKey().startsWith(TRANSPARENT)
                                && pages != null
                                && pages.mode() != Pages.Mode.TRANSPARENT));
    }

    /**
     * Explicit huge pages serve shared memory alone. So that nothing else differs, the rest of the process gets transparent
     * ones unless it is compared with a variant that rules them out.
     *
     * @param block its baseline, and then the variants that are compared with that
     */
    public void alignWith(List<LaunchPlan> block) {
        noTransparentPages = asks(Pages.Mode.EXPLICIT)
                && (block.getFirst().asks(Pages.Mode.EXPLICIT) ? block : block.subList(0, 1))
                        .stream().anyMatch(other -> other.asks(Pages.Mode.OFF));
    }

    private boolean asks(Pages.Mode mode) {
        return pages != null && pages.mode() == mode;
    }

    public Affinity affinity() {
        return new Affinity(cpus, nodes, noTransparentPages || asks(Pages.Mode.OFF));
    }

    public Map<String, String> settings() {
        return Collections.unmodifiableMap(settings);
    }

    public @Nullable String binaries() {
        return binaries;
    }

    public List<Integer> clientCpus() {
        return clientCpus;
    }

    public boolean walInMemory() {
        return inMemory != null;
    }

    public boolean dataInMemory() {
        return inMemory != null && !inMemory.walOnly();
    }

    Host host() {
        return host;
    }

    Map<String, String> knobs() {
        return knobs;
    }
}
