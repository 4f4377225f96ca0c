package dev.benchbook.report;

import static java.util.stream.Collectors.joining;

import dev.benchbook.model.run.Run;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Internal. When and on what a run was measured. A saved output is read elsewhere and later, so none of this says "here". */
public final class Provenance {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                    "yyyy-MM-dd 'at' HH:mm 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private Provenance() {}

    public static String when(Run run) {
        return TIME.format(run.header().started());
    }

    /** The machine in a line. */
    public static String machine(Run run) {
        Map<String, String> facts = new HashMap<>();
        run.header().machine().forEach(fact -> facts.put(fact.name(), fact.value()));
        facts.computeIfPresent(
                "CPUs", (_, cpus) -> cpus.replaceFirst("\\D.*", "") + (cpus.matches("1(\\D.*)?") ? " CPU" : " CPUs"));
        facts.remove("Virtualisation", "none seen");
        return Stream.of("Processor", "CPUs", "Memory", "System", "Virtualisation")
                .flatMap(name -> Stream.ofNullable(facts.get(name)))
                .collect(joining(", "));
    }

    /** A sentence for each machine and day, with the first start on it. */
    public static String of(Collection<Run> runs) {
        return runs.stream()
                .sorted(Comparator.comparing(run -> run.header().started()))
                .collect(Collectors.toMap(
                        run -> machine(run) + run.header().started().truncatedTo(ChronoUnit.DAYS),
                        run -> "Measured on " + when(run) + ", on " + machine(run) + ".",
                        (first, _) -> first,
                        LinkedHashMap::new))
                .values()
                .stream()
                .collect(joining(" "));
    }
}
