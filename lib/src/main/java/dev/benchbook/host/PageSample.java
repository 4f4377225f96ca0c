package dev.benchbook.host;

import dev.benchbook.process.Libc;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;

/**
 * Internal. The sizes of the pages behind a process's memory, from a sample of its page frames. It shows the transparent huge pages that
 * smaps does not. Only root may see page frames.
 *
 * @param bytesBySize how much of the resident memory is on pages of each size
 */
public record PageSample(Map<Long, Long> bytesBySize) {
    private static final long PAGE = Libc.call("getpagesize");
    private static final int WINDOW_PAGES = (int) (PAGE / Long.BYTES);
    private static final int MOST_MAPPINGS = 64;
    private static final int WINDOWS = 128;
    private static final int PAGES_FROM_WINDOW = 2;
    private static final long FRAME_BITS = (1L << 55) - 1;
    private static final long COMPOUND_TAIL = 1L << 16;
    private static final long ZERO_PAGE = 1L << 24;

    /** Empty if this account may not look, or the process has ended. */
    public static Optional<PageSample> of(Host host, long pid, List<Mapping> mappings) {
        try (FileChannel frames = FileChannel.open(host.file("/proc/" + pid + "/pagemap"));
                FileChannel flags = FileChannel.open(host.file("/proc/kpageflags"))) {
            List<Mapping> largest = mappings.stream()
                    .filter(mapping -> mapping.resident() > 0 && !mapping.hugetlb())
                    .sorted(Comparator.comparingLong(Mapping::resident).reversed())
                    .limit(MOST_MAPPINGS)
                    .toList();
            long resident = largest.stream().mapToLong(Mapping::resident).sum();
            Map<Long, Long> bytes = new TreeMap<>();
            for (Mapping mapping : largest) {
                Map<Long, Double> seen =
                        sample(mapping, Math.ceilDiv(WINDOWS * mapping.resident(), resident), frames, flags);
                double all =
                        seen.values().stream().mapToDouble(Double::doubleValue).sum();
                seen.forEach(
                        (size, pages) -> bytes.merge(size, Math.round(mapping.resident() * pages / all), Long::sum));
            }
            return Optional.of(new PageSample(bytes)).filter(_ -> !bytes.isEmpty());
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** The pages that are present, by size, in windows that are spread over the mapping. A sparse one needs more of them. */
    private static Map<Long, Double> sample(Mapping mapping, long wanted, FileChannel frames, FileChannel flags)
            throws IOException {
        long first = mapping.start() / PAGE;
        long end = first + mapping.bytes() / PAGE;
        long stride = WINDOW_PAGES
                * Math.max(mapping.bytes() >> 34, Math.max(1, mapping.resident() / PAGE / WINDOW_PAGES / wanted));
        RandomGenerator random = new SplittableRandom(first);
        Map<Long, Double> seen = new HashMap<>();
        for (long page = first; page < end; page += stride) {
            long[] present = LongStream.of(read(frames, page, (int) Math.min(WINDOW_PAGES, end - page)))
                    .filter(entry -> entry < 0 && (entry & FRAME_BITS) != 0)
                    .toArray();
            for (int i = 0; i < PAGES_FROM_WINDOW && present.length > 0; i++) {
                size(present[random.nextInt(present.length)] & FRAME_BITS, flags)
                        .ifPresent(size -> seen.merge(size, (double) present.length, Double::sum));
            }
        }
        return seen;
    }

    /** A huge page is a head and its tails, aligned to its size. Empty for the shared page of zeros, which is not resident memory. */
    private static Optional<Long> size(long frame, FileChannel flags) throws IOException {
        if ((read(flags, frame, 1)[0] & ZERO_PAGE) != 0) {
            return Optional.empty();
        }
        long pages = 1;
        while (pages < WINDOW_PAGES && (read(flags, (frame & (-2 * pages)) + pages, 1)[0] & COMPOUND_TAIL) != 0) {
            pages *= 2;
        }
        return Optional.of(pages * PAGE);
    }

    private static long[] read(FileChannel file, long index, int count) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(count * Long.BYTES).order(ByteOrder.nativeOrder());
        file.read(bytes, index * Long.BYTES);
        long[] entries = new long[count];
        bytes.rewind().asLongBuffer().get(entries);
        return entries;
    }

    public long onPagesOf(long size) {
        return bytesBySize.getOrDefault(size, 0L);
    }

    public long onHugePages() {
        return bytesBySize.values().stream().mapToLong(Long::longValue).sum() - onPagesOf(PAGE);
    }
}
