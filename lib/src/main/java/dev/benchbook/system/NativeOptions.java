package dev.benchbook.system;

import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Internal. In the plan of a system that is native code, and takes preloaded libraries.
 *
 * @param allocator the library that is to serve malloc
 * @param boundary with {@code offset}, where malloc's blocks are to lie; 0 for where the allocator puts them
 * @param hugeCode whether its code is to be on huge pages
 */
public record NativeOptions(@Nullable Path allocator, int boundary, int offset, boolean hugeCode, Common common) {
    public static final NativeOptions NONE = new NativeOptions(null, 0, 0, false, Common.NONE);

    public static final Capabilities.Need NEED =
            new Capabilities.Need(NativeOptions.class, "The system is not PostgreSQL, a Service or a Program");

    /**
     * What every variant gets because one needs it, so that they differ in nothing but the treatment.
     *
     * @param padding the bytes that malloc's wrapper adds to each block; 0 for no wrapper
     */
    public record Common(boolean preloaded, int padding, boolean code) {
        static final Common NONE = new Common(false, 0, false);
    }

    public static NativeOptions in(LaunchPlan plan) {
        return plan.options().find(NativeOptions.class).orElse(NONE);
    }

    public NativeOptions withAllocator(Path library) {
        return new NativeOptions(library, boundary, offset, hugeCode, common);
    }

    public NativeOptions withPlacement(int newBoundary, int newOffset) {
        return new NativeOptions(allocator, newBoundary, newOffset, hugeCode, common);
    }

    public NativeOptions withHugeCode() {
        return new NativeOptions(allocator, boundary, offset, true, common);
    }

    /** The plan, with what it has in common with all those of its experiment. */
    public static LaunchPlan among(Collection<LaunchPlan> plans, LaunchPlan plan) {
        List<NativeOptions> all = plans.stream().map(NativeOptions::in).toList();
        Common common = new Common(
                all.stream().anyMatch(options -> !options.equals(NONE)),
                all.stream().mapToInt(NativeOptions::boundary).max().orElse(0),
                all.stream().anyMatch(NativeOptions::hugeCode));
        return plan.change(
                NativeOptions.class,
                own -> new NativeOptions(own.allocator, own.boundary, own.offset, own.hugeCode, common));
    }
}
