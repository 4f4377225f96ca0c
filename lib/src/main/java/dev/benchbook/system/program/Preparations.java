package dev.benchbook.system.program;

import dev.benchbook.failure.Require;
import dev.benchbook.model.workload.ProgramSpec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** Runs the {@code prepare} of programs that have no server. Each runs once, and again before a trial if another has disturbed its outcome. */
final class Preparations {
    private final PreparedFiles files = new PreparedFiles();
    private final Map<String, Set<Recipe>> byBlock = new HashMap<>();

    /** In the order in which they last ran. */
    private final List<Recipe> history = new ArrayList<>();

    void add(String block, Recipe recipe, ProgramSpec program) {
        files.add(recipe, program);
        byBlock.computeIfAbsent(block, _ -> new HashSet<>()).add(recipe);
    }

    /** Whether the variants of a block cannot have what they need at the same time. */
    boolean clashIn(String block) {
        Set<Recipe> recipes = byBlock.getOrDefault(block, Set.of());
        return recipes.stream().anyMatch(one -> recipes.stream().anyMatch(other -> files.disturbs(other, one)));
    }

    void ensure(Recipe recipe, Runnable prepare) {
        List<Recipe> since = List.copyOf(history.subList(history.indexOf(recipe) + 1, history.size()));
        if (files.hasRun(recipe) && since.stream().noneMatch(other -> files.disturbs(other, recipe))) {
            return;
        }
        boolean first = !files.hasRun(recipe) || recipe.script().isEmpty();
        Set<Path> changed = files.watch(recipe, recipe.script().isEmpty() ? () -> {} : prepare);
        Optional<String> stale = since.stream()
                .filter(_ -> first)
                .flatMap(other -> files.staleness(recipe, changed, other).stream())
                .findFirst()
                .or(() -> files.leftover(recipe).map(file -> "left " + file + " in place"));
        Require.that(
                stale.isEmpty(),
                (recipe.script().isEmpty()
                                ? "A variant without prepare(...)"
                                : "prepare(\"" + StringUtils.abbreviate(recipe.script(), 80) + "\")")
                        + " " + stale.orElse("")
                        + ", so its variant would run on what was made for another. Let each prepare start afresh, as with make -B or rm -rf build, or use Build.from.");
        history.remove(recipe);
        history.add(recipe);
    }
}
