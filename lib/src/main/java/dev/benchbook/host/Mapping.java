package dev.benchbook.host;

import dev.benchbook.model.BenchbookException;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * Internal. One entry of a process's smaps, or of its maps, which has only the place and the name. Sizes are in bytes.
 *
 * @param resident explicit huge pages included
 * @param transparent how much of the resident part is on transparent huge pages of the largest size
 * @param eligible whether it may have transparent huge pages of any size
 * @param code whether it can be executed but not written
 */
public record Mapping(
        long start,
        long bytes,
        boolean shared,
        String name,
        long pageSize,
        boolean hugetlb,
        long resident,
        long transparent,
        boolean eligible,
        boolean code) {
    public static List<Mapping> all(String smaps) {
        return Arrays.stream(smaps.split("(?m)^(?=[0-9a-f]+-[0-9a-f]+ )"))
                .filter(entry -> !entry.isBlank())
                .map(Mapping::parse)
                .toList();
    }

    /** The mapping that contains the address. */
    public static Mapping around(long address, String smaps) {
        return all(smaps).stream()
                .filter(mapping -> address >= mapping.start && address - mapping.start < mapping.bytes)
                .findFirst()
                .orElseThrow(() -> new BenchbookException("The process ended before its memory could be looked at."));
    }

    /** Whether it is memory that the process allocated, rather than code, a file or its first thread's stack. */
    public boolean anonymous() {
        return !code && name.matches("|\\[heap]|\\[anon:.*|/(anon_hugepage|dev/zero|SYSV|memfd:).*");
    }

    private static Mapping parse(String entry) {
        String[] head = entry.lines().findFirst().orElseThrow().split("\\s+", 6);
        ToLongFunction<String> amount = name -> Host.amountOf(entry, name).orElse(0L);
        String[] range = head[0].split("-");
        long start = Long.parseUnsignedLong(range[0], 16);
        return new Mapping(
                start,
                Long.parseUnsignedLong(range[1], 16) - start,
                head[1].endsWith("s"),
                head.length > 5 ? head[5] : "",
                amount.applyAsLong("KernelPageSize"),
                List.of(Host.fieldOf(entry, "VmFlags").orElse("").split(" ")).contains("ht"),
                amount.applyAsLong("Rss")
                        + amount.applyAsLong("Private_Hugetlb")
                        + amount.applyAsLong("Shared_Hugetlb"),
                amount.applyAsLong("AnonHugePages") + amount.applyAsLong("ShmemPmdMapped"),
                amount.applyAsLong("THPeligible") == 1,
                head[1].startsWith("r-x"));
    }
}
