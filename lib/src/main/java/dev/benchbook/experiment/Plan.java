package dev.benchbook.experiment;

import dev.benchbook.display.Bundle;
import dev.benchbook.display.Displayable;
import dev.benchbook.display.TextTable;
import dev.benchbook.engine.Event;
import dev.benchbook.text.Units;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What {@code run()} would do. Its figures are estimates, made without starting anything. */
public final class Plan implements Displayable {
    private static final int MAX_ROUNDS_SHOWN = 8;

    private final Event.Planned planned;

    private final boolean checked;

    /** For a stored run's experiment, a name and a text for each thing that it holds. */
    private final List<List<String>> stored;

    private Plan(Event.Planned planned, boolean checked, List<List<String>> stored) {
        this.planned = planned;
        this.checked = checked;
        this.stored = stored;
    }

    Plan(Event.Planned planned, List<List<String>> stored) {
        this(planned, true, stored);
    }

    /** A plan that knows nothing of this machine. */
    static Plan unchecked(Event.Planned planned, List<List<String>> stored) {
        return new Plan(planned, false, stored);
    }

    /** A line for each round, up to a hundred, with its trials in their order. */
    public List<String> order() {
        return planned.order();
    }

    /**
     * The duration of the rounds, excluding dataset builds. A fixed transaction count is assumed to take the
     * {@code measure} time.
     */
    public Duration duration() {
        return planned.duration();
    }

    /** Peak memory use, in bytes. Like {@link #disk}, it is 0 if a stored run's experiment could not be checked. */
    public long memory() {
        return planned.memory();
    }

    /** Peak disk use, in bytes, including the cached datasets. */
    public long disk() {
        return planned.disk();
    }

    /** What would be changed on the machine, and changed back. */
    public List<String> hostChanges() {
        return planned.hostChanges();
    }

    /** The variants that cannot run here, each with the reason and the remedy. */
    public Map<String, String> notRun() {
        return planned.notRun();
    }

    private TextTable table() {
        List<List<String>> rows = new ArrayList<>();
        BiConsumer<String, List<String>> add = (name, lines) ->
                IntStream.range(0, lines.size()).forEach(i -> rows.add(List.of(i == 0 ? name : "", lines.get(i))));
        add.accept(
                "Not run",
                notRun().entrySet().stream()
                        .map(variant -> variant.getKey() + ": " + variant.getValue())
                        .toList());
        add.accept("Method", planned.method());
        add.accept("Duration", List.of("about " + Units.time(duration()) + (checked ? "" : " of load")));
        if (checked) {
            add.accept("Memory", List.of("about " + Units.size(memory())));
            add.accept("Disk", List.of(disk() == 0 ? "none" : "about " + Units.size(disk())));
        }
        add.accept("Host changes", hostChanges().isEmpty() ? List.of("none") : hostChanges());
        add.accept(
                "Order",
                order().size() <= MAX_ROUNDS_SHOWN
                        ? order()
                        : Stream.concat(order().stream().limit(MAX_ROUNDS_SHOWN), Stream.of("and so on"))
                                .toList());
        stored.forEach(row -> add.accept(row.getFirst(), row.getLast().lines().toList()));
        return TextTable.of("", List.of("Plan", ""), rows);
    }

    @Override
    public List<Bundle> render() {
        return table().render();
    }

    @Override
    public String toString() {
        return table().text();
    }
}
