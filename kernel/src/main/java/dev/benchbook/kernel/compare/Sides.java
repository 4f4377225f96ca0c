package dev.benchbook.kernel.compare;

import dev.benchbook.experiment.Experiment;
import dev.benchbook.host.Journal;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.process.Command;
import dev.benchbook.process.Watchdog;
import dev.benchbook.source.Repository;
import dev.benchbook.text.Privacy;
import dev.benchbook.text.Units;
import dev.benchbook.treatment.Build;
import dev.benchbook.treatment.Env;
import dev.benchbook.treatment.HugePages;
import dev.benchbook.treatment.Jvm;
import dev.benchbook.treatment.Setting;
import dev.benchbook.treatment.Treatment;
import dev.benchbook.workload.Workload;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes a baseline of the first side, and a variant of each other. */
record Sides(SideOptions options, int warmupRuns, Consumer<String> notes) {
    private static final String NAME = "compare";
    private static final int LONGEST_NAME = 60;

    /** See {@link Loads} for {@code origins}. */
    Experiment experiment(Map<String, String> origins) {
        // --git takes all the words that follow it.
        if (options.areCommands() && options.arguments.isEmpty() && options.revisions.size() > 1) {
            String last = options.revisions.removeLast();
            BadUsage.unless(
                    !Repository.at(options.repository).has(last),
                    "There is no command to time. Add one, such as './program'.");
            options.arguments.add(last);
        }
        options.revisions = options.revisions.stream()
                .flatMap(range -> Stream.of(range.split("(?<=[^.])\\.\\.(?=[^.])")))
                .toList();
        options.check();
        BadUsage.unless(
                !options.areCommands() || !options.arguments.isEmpty(),
                "There is nothing to compare. Give two commands, or see benchbook compare --help.");
        options.pgbench.stream()
                .flatMap(given -> Loads.parsed(given).unused().stream())
                .distinct()
                .forEach(notes);
        Checkouts checkouts = new Checkouts(options);
        Loads loads = new Loads(options, checkouts, warmupRuns, origins);
        List<Choice> choices = choices(checkouts);
        Sweeps sweeps = Sweeps.of(options);
        int count = Choice.sides(choices);
        BadUsage.unless(
                count > 1
                        || sweeps.values().values().stream()
                                .findFirst()
                                .filter(first -> first.size() > 1)
                                .isPresent(),
                "That is only one side. Give a second command, revision, jar or folder, or an option such as --env once for each side.");
        BadUsage.unless(
                options.names.size() <= count,
                "There are more names than sides. Give --command-name once for each side.");
        Experiment experiment = start();
        List<String> names = names(choices, count);
        for (int side = 0; side < count; side++) {
            Treatment[] own = treatments(checkouts, side).toArray(Treatment[]::new);
            Workload load = loads.at(side);
            experiment = count == 1
                    ? experiment.workload(load).everywhere(own)
                    : side == 0
                            ? experiment.baseline(names.get(side), load, own)
                            : experiment.variant(names.get(side), load, own);
        }
        return sweeps.addTo(experiment);
    }

    private Experiment start() {
        return options.needServer()
                ? Experiment.of(
                        NAME,
                        options.arguments.stream()
                                .findFirst()
                                .map(Sides::binFolder)
                                .map(Postgres::at)
                                .orElseGet(Postgres::find))
                : Experiment.of(NAME);
    }

    /** An installation's prefix will do too. */
    private static Path binFolder(String given) {
        return Files.isDirectory(Path.of(given, "bin")) && !Files.exists(Path.of(given, "postgres"))
                ? Path.of(given, "bin")
                : Path.of(given);
    }

    private List<Choice> choices(Checkouts checkouts) {
        return Stream.of(
                        List.of(
                                checkouts.sides,
                                new Choice(
                                        options.needServer() ? "the list of bin folders" : "the list of commands",
                                        options.arguments),
                                new Choice("--jmh", options.jars),
                                new Choice("--queries", options.folders),
                                new Choice("--pgbench", options.pgbench),
                                new Choice(
                                        "--huge-pages",
                                        options.pages.stream()
                                                .map(pages -> "huge pages " + pages)
                                                .toList()),
                                new Choice("--jvm", options.jvm)),
                        Choice.byName("--env", options.variables),
                        Choice.byName("--set", options.settings),
                        List.of(
                                new Choice("--build", options.builds),
                                new Choice("--setup", options.setups),
                                new Choice("--prepare", options.befores)))
                .flatMap(List::stream)
                .toList();
    }

    /** A side is named by the first thing in which the sides differ, and by more only until that tells them apart. */
    private List<String> names(List<Choice> choices, int count) {
        List<String> names = new ArrayList<>(Collections.nCopies(count, ""));
        List<Choice> telling = choices.stream().filter(Choice::differs).toList();
        for (Choice choice : telling.isEmpty()
                ? choices.stream()
                        .filter(one -> !one.values().isEmpty())
                        .limit(1)
                        .toList()
                : telling) {
            if (Set.copyOf(names).size() < count) {
                IntStream.range(0, count)
                        .forEach(side -> names.set(
                                side,
                                (names.get(side) + " " + label(choice.at(side).orElseThrow())).strip()));
            }
        }
        IntStream.range(0, options.names.size()).forEach(side -> names.set(side, options.names.get(side)));
        return IntStream.range(0, count)
                .mapToObj(side -> Collections.frequency(names, names.get(side)) == 1
                        ? names.get(side)
                        : names.get(side) + " (" + (side + 1) + ")")
                .toList();
    }

    /** Long commands mostly differ at an end. */
    private static String label(String value) {
        String line = Privacy.label(value).strip().replaceAll("[\\s\\p{Cc}]+", " ");
        return line.isEmpty()
                ? "default"
                : line.length() <= LONGEST_NAME
                        ? line
                        : line.substring(0, LONGEST_NAME / 2) + "…" + line.substring(line.length() - LONGEST_NAME / 2);
    }

    private List<Treatment> treatments(Checkouts checkouts, int side) {
        List<Treatment> treatments = new ArrayList<>();
        checkouts.at(side).filter(_ -> options.jars.isEmpty()).map(Build::from).ifPresent(treatments::add);
        if (options.needServer() && options.arguments.size() > 1) {
            treatments.add(Build.at(binFolder(options.arguments.get(side))));
        }
        new Choice("", options.pages).at(side).map(Sides::pages).ifPresent(treatments::add);
        new Choice("", options.jvm)
                .at(side)
                .map(Loads::words)
                .filter(words -> !words.isEmpty())
                .ifPresent(words -> treatments.add(Jvm.options(words.toArray(String[]::new))));
        Choice.byName("--env", options.variables)
                .forEach(choice -> treatments.add(assigned(choice.at(side).orElseThrow(), Env::of)));
        Choice.byName("--set", options.settings)
                .forEach(choice -> treatments.add(assigned(choice.at(side).orElseThrow(), Setting::of)));
        return treatments;
    }

    private static Treatment assigned(String assignment, BiFunction<String, String, Treatment> make) {
        return make.apply(Choice.name(assignment), Choice.value(assignment));
    }

    private static Treatment pages(String pages) {
        BadUsage.unless(
                pages.matches("off|transparent") || Units.isSize(pages),
                "--huge-pages " + pages + " is not known. Give off, transparent, or a size such as 2MB.");
        return switch (pages) {
            case "off" -> HugePages.off();
            case "transparent" -> HugePages.transparent();
            default -> HugePages.of(pages);
        };
    }

    /** Runs --cleanup, and returns a sentence for each failure. */
    List<String> cleanUp(Journal journal) {
        return Sweeps.of(options).filled(options.cleanup).stream()
                .filter(script -> !script.isEmpty())
                .map(script -> Command.of("sh", "-c", script)
                        .withOwnEnvironment()
                        .in(Path.of("").toAbsolutePath())
                        .within(Watchdog.BULK)
                        .run(journal))
                .filter(finished -> finished.status() != 0)
                .map(failed -> "--cleanup ended with exit status " + failed.status() + ". " + failed.lastLines())
                .toList();
    }
}
