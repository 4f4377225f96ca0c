package dev.benchbook.engine;

import dev.benchbook.failure.Unavailable;
import dev.benchbook.host.Host;
import dev.benchbook.host.HugePagePool;
import dev.benchbook.load.WorkloadDriver;
import dev.benchbook.model.Variant;
import dev.benchbook.source.SourceBuild;
import dev.benchbook.system.HostChanges;
import dev.benchbook.system.SystemUnderTest;
import dev.benchbook.text.Json;
import dev.benchbook.text.Units;
import dev.benchbook.treatment.VariantTreatments;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A variant with the system and the driver that it would run on here. */
record ResolvedVariant(Variant variant, WorkloadDriver driver, SystemUnderTest system) {
    String name() {
        return variant.name();
    }

    VariantTreatments treatments() {
        return new VariantTreatments(variant.treatments());
    }

    HostChanges hostChanges() {
        return new HostChanges(system.plan(), system.footprint().mapped());
    }

    /** Equal as long as the programs and files that it depends on are. */
    String inputs() {
        return Json.fingerprint(List.of(
                system.inputs(),
                driver.inputs(),
                treatments().inputs(),
                Stream.ofNullable(system.plan().source()).map(SourceBuild::key).toList()));
    }

    /** Whether memory holds all of these at once. Free pages in a pool serve those that want them, once. */
    static boolean fit(List<ResolvedVariant> together, Host host) {
        Map<HugePagePool, Long> pages = new HashMap<>();
        long needed = 0;
        for (ResolvedVariant variant : together) {
            SystemUnderTest.Footprint footprint = variant.system.footprint();
            Optional<HugePagePool> pool = variant.hostChanges().pool();
            pool.ifPresent(own -> pages.merge(own, own.pagesFor(footprint.mapped()), Long::sum));
            needed += footprint.memory() - (pool.isPresent() ? footprint.mapped() : 0);
        }
        // Linux reserves pages for no node in particular, so a variant that may use any node could take those of one
        // that is bound.
        if (pages.keySet().stream().anyMatch(pool -> pool.node() != null)
                && together.stream()
                        .anyMatch(variant -> variant.hostChanges().pool().isPresent()
                                && variant.system
                                        .plan()
                                        .process()
                                        .affinity()
                                        .nodes()
                                        .isEmpty())) {
            return false;
        }
        try {
            pages.forEach(HugePagePool::check);
        } catch (Unavailable e) {
            return false;
        }
        for (Map.Entry<HugePagePool, Long> pool : pages.entrySet()) {
            needed += Math.max(0, pool.getValue() - pool.getKey().usable())
                    * pool.getKey().pageSize();
        }
        return needed <= host.spareMemory();
    }

    /** Why this machine or account cannot run it, and the remedy. */
    Optional<String> obstacle() {
        try {
            hostChanges().check();
            system.check();
        } catch (Unavailable e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
        Host host = system.plan().host();
        return fit(List.of(this), host)
                ? Optional.empty()
                : Optional.of("It needs " + Units.size(system.footprint().memory()) + " of memory, and the machine has "
                        + Units.size(host.spareMemory()) + " to spare. Lower "
                        + system.footprint().sizeParameter() + ", or free some memory.");
    }
}
