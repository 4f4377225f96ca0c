package dev.benchbook.experiment;

import static java.util.Objects.requireNonNull;

import dev.benchbook.engine.Event;
import dev.benchbook.failure.Require;
import dev.benchbook.host.StoredInputs;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.SystemSpec;
import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.workload.JmhSpec;
import dev.benchbook.model.workload.ProgramSpec;
import dev.benchbook.report.RunRecipe;
import dev.benchbook.text.Json;
import dev.benchbook.text.Privacy;
import dev.benchbook.text.Secrets;
import dev.benchbook.text.Spelling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The experiment of a stored run, which may be someone else's. Nothing here runs anything that it names. */
final class StoredExperiment {
    /** The ways in which a script of psql or pgbench, or its SQL, starts a program or loads a library. */
    private static final Pattern RUNS_PROGRAMS = Pattern.compile(
            "(?i)\\\\(!|shell|setshell|[a-z]+ *\\||[^\\n]*`)|\\bprogram\\s*['$E]|\\bload\\s*'|\\blanguage\\s+'?(c|pl\\w+u)\\b");

    private final Run run;
    private final List<String> notes;
    private final List<Map.Entry<String, String>> secrets;
    final Definition definition;

    private StoredExperiment(
            Run run, Definition definition, List<String> notes, List<Map.Entry<String, String>> secrets) {
        this.secrets = secrets;
        this.run = run;
        this.definition = definition;
        this.notes = notes;
    }

    /** Writes out the run's copy of each file that is not here. */
    static StoredExperiment unpack(Run run) {

        UnaryOperator<String> here = text -> Privacy.withOwnHome(run.withHomeMarks(text));
        List<String> notes = new ArrayList<>();
        Map<String, String> moved = new HashMap<>();
        for (Run.Input input : run.header().inputs()) {
            String path = here.apply(input.path());
            String text = input.text();
            if (StoredInputs.isHere(input, path)) {
                continue;
            }
            if (text == null) {
                notes.add(input.path()
                        + " is missing here or differs, and the run has no copy. Ask its author for the file.");
            } else {
                moved.put(
                        input.path(),
                        StoredInputs.unpack(path, here.apply(text)).toString());
                notes.add(input.path() + " is missing here or differs, so the run's copy is used: "
                        + Privacy.withoutHome(requireNonNull(moved.get(input.path()))));
            }
        }
        Definition definition = Json.MAPPER.convertValue(
                Privacy.rewritten(
                        Json.MAPPER.valueToTree(run.definition()), text -> moved.getOrDefault(text, here.apply(text))),
                Definition.class);
        String stored = Json.write(run.definition());
        if (!stored.equals(here.apply(stored))) {
            notes.add((stored.contains(Privacy.HOME_MARK) ? Privacy.HOME_MARK : "~ at the start of a path")
                    + " stood for its author's home directory, and now stands for yours.");
        }
        Secrets.marks(definition)
                .keySet()
                .forEach(name -> notes.add(
                        "The secret " + name + " is not stored. Give it with secret(\"" + name + "\", value)."));
        return new StoredExperiment(run, definition, notes, List.of());
    }

    StoredExperiment withSecret(String name, String value) {
        Set<String> names = Secrets.marks(definition).keySet();
        Require.that(
                names.contains(name),
                "The run has no secret \"" + name + "\"." + Spelling.suggestion(name, names)
                        + " plan() names those that it has.");
        return new StoredExperiment(
                run,
                definition,
                notes,
                Stream.concat(secrets.stream(), Stream.of(Map.entry(name, value)))
                        .toList());
    }

    /** {@code asked} with the secrets that have been given. Throws if one is missing. */
    Definition withSecrets(Definition asked) {
        return Secrets.filled(asked, Definition.class, secrets);
    }

    ScheduleOptions options() {
        ScheduleOptions options = ScheduleOptions.of(definition.schedule());
        options.seed = run.header().seed();
        if (run.status().extension() != null) {
            options.rounds = run.rounds();
            options.budget = null;
            options.precision = null;
        }
        return options;
    }

    /** Planning checks programs, libraries and commands by running them. */
    private boolean namesCode(Definition definition) {
        SystemSpec system = definition.system();
        Stream<String> scripts = Stream.concat(
                Stream.of("sql", "text", "before")
                        .flatMap(field -> Json.MAPPER.valueToTree(definition).findValuesAsText(field).stream()),
                run.header().inputs().stream().flatMap(input -> Stream.ofNullable(input.text())));
        return scripts.anyMatch(RUNS_PROGRAMS.asPredicate())
                || (system != null && system.namesCode())
                || definition.variants().stream()
                        .anyMatch(variant -> variant.workload() instanceof ProgramSpec
                                || variant.workload() instanceof JmhSpec
                                || variant.treatments().stream().anyMatch(TreatmentSpec::namesCode));
    }

    /** {@code asked} is the definition with the user's changes, and {@code check} plans it on the machine. */
    Plan plan(Definition asked, Supplier<Event.Planned> check) {
        SystemSpec stored = definition.system();
        boolean storedPrograms = stored != null && stored.namesPrograms() && stored.equals(asked.system());
        List<List<String>> rows = new ArrayList<>();
        notes.forEach(note -> rows.add(List.of("Note", note)));
        rows.addAll(RunRecipe.whole(run).rows().stream()
                .map(row -> List.of("As stored: " + row.getFirst(), row.getLast()))
                .toList());
        return storedPrograms || namesCode(asked) || !Secrets.marks(asked).isEmpty()
                ? Plan.unchecked(unchecked(asked), rows)
                : new Plan(check.get(), rows);
    }

    private Event.Planned unchecked(Definition asked) {
        Schedule schedule = asked.schedule();
        Schedule.Rounds order = schedule.order();
        Duration budget =
                order.precision() == null ? order.budget() : order.precision().budget();
        Duration rounds = schedule.warmup()
                .plus(schedule.measure())
                .multipliedBy((long) order.rounds() * asked.variants().size());
        return new Event.Planned(
                List.of(),
                budget == null ? rounds : Collections.min(List.of(rounds, budget)),
                0,
                0,
                List.of("not known before the run; see the treatments"),
                List.of(
                        "not checked on this machine, as that would run code that the stored run names. Read what follows: run() runs it with your rights"),
                Map.of());
    }
}
