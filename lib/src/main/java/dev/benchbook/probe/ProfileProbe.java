package dev.benchbook.probe;

import dev.benchbook.engine.slice.VariantClock;
import dev.benchbook.failure.Require;
import dev.benchbook.host.Host;
import dev.benchbook.host.Journal;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.run.Usage;
import dev.benchbook.process.Command;
import dev.benchbook.system.Instance;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.SystemUnderTest;
import dev.benchbook.system.jvm.JavaProcess;
import dev.benchbook.system.jvm.JvmOptions;
import dev.benchbook.system.preload.Notes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Samples stacks with perf record. Each stack is a tally, labelled with its functions, outermost first, joined by
 * semicolons.
 */
final class ProfileProbe extends ToolProbe {
    static final int HERTZ = 199;
    private static final int MAX_STACKS = 400;
    private static final int MAX_FUNCTIONS = 200;
    private static final String UNKNOWN = "[unknown]";

    private final MovedCode moved;

    ProfileProbe(Journal journal, Supplier<List<Long>> processes, MovedCode moved) {
        super("profile", journal, processes);
        this.moved = moved;
    }

    /** Packaged servers have no frame pointers, so stacks are unwound with DWARF. */
    @Override
    Command command(Path directory, List<Long> pids) {
        return Command.of(
                "sh",
                "-c",
                "exec \"$@\" >recorded",
                "sh",
                "perf",
                "record",
                "--event=cpu-clock",
                "--freq=" + HERTZ,
                "--call-graph=dwarf,16384",
                "--no-buildid",
                "--no-bpf-event",
                "--output=-",
                "--pid=" + commas(pids));
    }

    @Override
    void read(Path directory, String output, Readings.Builder readings, double transactions, double seconds)
            throws IOException {
        moved.restore(directory.resolve("recorded"), directory.resolve("data"));
        Map<String, Long> stacks = fold(Command.of("perf", "script", "--input=data", "--fields=ip,sym", "--no-inline")
                .in(directory)
                .run(journal)
                .orFail("read the profile"));
        Require.that(!stacks.isEmpty(), "perf took no sample.");
        if (Command.of("perf", "evlist", "--input=data")
                .in(directory)
                .attempt()
                .output()
                .matches("(?s).*cpu-clock:u.*")) {
            warnOfUserSpace(readings, "profile");
        }
        addStacks(stacks, transactions, readings);
    }

    /** Adds each stack's share of the samples, and the CPU time that they stand for. */
    static void addStacks(Map<String, Long> sampled, double transactions, Readings.Builder readings) {
        Map<String, Long> stacks = sampled;
        double all =
                (double) stacks.values().stream().mapToLong(Long::longValue).sum();
        readings.cost("sampled_cpu", "µs per transaction", 1e6 * all / HERTZ / transactions);
        readings.gain("profile_samples", "samples", all);
        addFunctions(stacks, transactions, readings);
        // Drop the innermost frames of rare stacks until few enough stacks remain, so that no sample is lost.
        for (long rare = 1; stacks.size() > MAX_STACKS; rare++) {
            Map<String, Long> fewer = new TreeMap<>();
            for (Map.Entry<String, Long> stack : stacks.entrySet()) {
                fewer.merge(
                        stack.getValue() > rare / 4 + 1
                                ? stack.getKey()
                                : stack.getKey().contains(";") ? stack.getKey().replaceFirst(";[^;]*$", "") : UNKNOWN,
                        stack.getValue(),
                        Long::sum);
            }
            stacks = fewer;
        }
        stacks.forEach((stack, samples) -> readings.tally(stack, 100 * samples / all));
    }

    /** Adds the time in each function itself, under its most frequent caller. */
    private static void addFunctions(Map<String, Long> stacks, double transactions, Readings.Builder readings) {
        Map<String, Map<String, Long>> callers = new HashMap<>();
        stacks.forEach((stack, samples) -> {
            List<String> frames = List.of(stack.split(";")).reversed();
            callers.computeIfAbsent(frames.getFirst(), _ -> new TreeMap<>())
                    .merge(frames.size() > 1 ? frames.get(1) : "", samples, Long::sum);
        });
        Map<String, Long> functions = new TreeMap<>();
        callers.forEach((function, counts) -> functions.put(
                Collections.max(counts.entrySet(), Map.Entry.comparingByValue()).getKey() + ";" + function,
                counts.values().stream().mapToLong(Long::longValue).sum()));
        functions.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(MAX_FUNCTIONS)
                .forEach(function -> readings.tally(
                        Usage.FUNCTIONS, function.getKey(), 1e6 * function.getValue() / HERTZ / transactions));
    }

    /**
     * Counts the samples of each stack in perf script's output. Frames outside PostgresMain are dropped: all backends
     * share them. So are those without a symbol, but for the innermost, whose time is not its caller's.
     */
    static Map<String, Long> fold(String script) {
        Map<String, Long> stacks = new TreeMap<>();
        for (String sample : script.split("\n\\s*\n")) {
            List<String> frames = sample.lines()
                    .map(line -> line.strip().split(" ", 2))
                    .filter(words -> words.length == 2 && words[0].matches("\\p{XDigit}+"))
                    .map(words -> words[1].replace(';', ','))
                    .toList()
                    .reversed();
            if (!frames.isEmpty()) {
                stacks.merge(
                        Stream.concat(
                                        frames.stream()
                                                .limit(frames.size() - 1)
                                                .filter(frame -> !frame.equals(UNKNOWN)),
                                        Stream.of(frames.getLast()))
                                .collect(Collectors.joining(";"))
                                .replaceFirst("^.*;(?=PostgresMain(;|$))", ""),
                        1L,
                        Long::sum);
            }
        }
        return stacks;
    }

    static final class Kind implements ProbeKind {
        @Override
        public void check(SystemUnderTest system) {
            if (!system.plan().options().has(JvmOptions.class)) {
                requirePerf(system.plan().host());
            }
        }

        @Override
        public LaunchPlan addTo(LaunchPlan plan) {
            return JvmOptions.with(plan, JvmOptions.Instrument.DEBUG_INFORMATION);
        }

        @Override
        public Probe attach(Instance instance, Host host, Journal journal, VariantClock clock) {
            return instance.capabilities()
                    .find(JavaProcess.class)
                    .<Probe>map(JavaProfileProbe::new)
                    .orElseGet(() -> new ProfileProbe(
                            journal, instance::processes, new MovedCode(new Notes(instance.procFile("maps")).moved())));
        }
    }
}
