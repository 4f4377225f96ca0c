package dev.benchbook.system.program;

import dev.benchbook.failure.Require;
import dev.benchbook.model.workload.ProgramSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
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
        boolean wrote = files.watch(recipe, recipe.script().isEmpty() ? () -> {} : prepare);
        Require.that(
                wrote || since.stream().noneMatch(other -> files.haveSameCommand(other, recipe)),
                "Only prepare(...) tells two variants apart, and "
                        + (recipe.script().isEmpty()
                                ? "one has none"
                                : "\"" + StringUtils.abbreviate(recipe.script(), 80) + "\" changed no file")
                        + ", so both would run on the same files. Give each a prepare that writes afresh in the program's directory, as make -B does, or use Build.from.");
        history.remove(recipe);
        history.add(recipe);
    }
}
