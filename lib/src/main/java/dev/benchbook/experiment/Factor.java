package dev.benchbook.experiment;

import dev.benchbook.failure.Require;
import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.model.workload.ProgramSpec;
import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.treatment.Treatment;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A dimension of a factorial design. Every variant is run at each of its levels. Immutable. */
public final class Factor {
    final String name;
    final List<Level> levels;

    /**
     * One choice within a factor.
     *
     * @param label its text in a variant's name
     */
    record Level(
            String name,
            String label,
            List<TreatmentSpec> treatments,
            @Nullable WorkloadSpec workload,
            UnaryOperator<WorkloadSpec> change) {
        static Level variant(String name, @Nullable WorkloadSpec load, Treatment... treatments) {
            return new Level(name, name, specs(treatments), load, UnaryOperator.identity());
        }
    }

    Factor(String name, List<Level> levels) {
        Require.that(!name.isBlank(), "A factor needs a name.");
        Require.that(
                levels.size() <= Design.MAX_VARIANTS,
                "\"" + name + "\" has more than " + Design.MAX_VARIANTS
                        + " levels, which is the limit for a design's variants. Take some out.");
        Set<String> names = new HashSet<>();
        levels.forEach(level -> Require.that(
                !level.name().isBlank() && names.add(level.name()),
                "\"" + level.name() + "\" is empty or used twice in \"" + name + "\". Give each a name of its own."));
        this.name = name;
        this.levels = levels;
    }

    /** A factor with no levels yet. Effects are given against its first level. */
    public static Factor of(String name) {
        return new Factor(name, List.of());
    }

    /** The same factor with one more level, which applies these treatments. */
    public Factor level(String levelName, Treatment... treatments) {
        return with(new Level(levelName, name + "=" + levelName, specs(treatments), null, UnaryOperator.identity()));
    }

    Factor with(Level level) {
        return new Factor(name, Stream.concat(levels.stream(), Stream.of(level)).toList());
    }

    static List<TreatmentSpec> specs(Treatment... treatments) {
        return Arrays.stream(treatments).map(Treatment::spec).toList();
    }

    /** A level for each value of a workload's parameter. A program may hold one {@code forSystem} that it does not mention itself. */
    static Factor ofParameter(String parameter, List<?> values, boolean forSystem) {
        return new Factor(
                parameter,
                values.stream()
                        .map(value -> new Level(
                                value.toString(),
                                parameter + "=" + value,
                                List.of(),
                                null,
                                spec -> forSystem && spec instanceof ProgramSpec program
                                        ? program.withParameter(parameter, value)
                                        : spec.swept(parameter, value)))
                        .toList());
    }

    static <T> Factor ofTreatments(String name, List<T> values, Function<T, Treatment> treatment) {
        Factor factor = of(name);
        for (T value : values) {
            factor = factor.level(value.toString(), treatment.apply(value));
        }
        return factor;
    }
}
