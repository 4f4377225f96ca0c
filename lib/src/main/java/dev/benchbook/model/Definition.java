package dev.benchbook.model;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.benchbook.text.Privacy;
import dev.benchbook.text.Spelling;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Internal. An experiment as a value.
 *
 * @param system absent if the workload's own process is the system: a program, a JVM or a microbenchmark
 * @param margin the relative difference within which variants count as equivalent
 * @param probes the requested probes, in addition to those that are always on
 * @param headline the metric that the verdicts are about; absent unless it was chosen
 * @param unmatched the queries or benchmarks that are left out because a variant lacks them
 */
public record Definition(
        String name,
        @Nullable SystemSpec system,
        List<Variant> variants,
        Schedule schedule,
        double margin,
        List<String> probes,
        @Nullable String headline,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Unmatched> unmatched) {
    /** {@code in} are the levels of the first factor that have it. */
    public record Unmatched(String name, List<String> in) {
        public String describe() {
            return name + " (in " + String.join(" and ", in) + ")";
        }
    }

    public Definition {
        unmatched = requireNonNullElse(unmatched, List.of());
    }
    /** With the workload's own headline metric. */
    public Definition(
            String name,
            @Nullable SystemSpec system,
            List<Variant> variants,
            Schedule schedule,
            double margin,
            List<String> probes) {
        this(name, system, variants, schedule, margin, probes, null, List.of());
    }

    /** Its levels may be named in any order, and its query may be left out if there is only one. */
    public Variant variant(String variantName) {
        List<String> names = variants.stream().map(Variant::name).toList();
        return Privacy.find(variantName, names)
                .map(found -> variants.get(names.indexOf(found)))
                .or(() -> variants.stream()
                        .filter(variant -> hasSameLevels(variant.name(), variantName))
                        .findFirst())
                .or(() -> Optional.of(suite(variantName))
                        .filter(suite -> suite.size() == 1)
                        .map(List::getFirst))
                .orElseThrow(() -> new BenchbookException(
                        "There is no variant \"" + variantName + "\"." + Spelling.suggestion(variantName, names)
                                + " The variants are: " + String.join("; ", names) + "."));
    }

    /** The variants that have this name but for their query or benchmark. */
    public List<Variant> suite(String suiteName) {
        return variants.stream()
                .filter(variant -> variant.workload().member().isPresent()
                        && hasSameLevels(variant.suite(), Privacy.label(suiteName)))
                .toList();
    }

    private static boolean hasSameLevels(String one, String other) {
        return Stream.of(one.split(", "))
                .sorted()
                .toList()
                .equals(Stream.of(other.split(", ")).sorted().toList());
    }

    /** Each level of each factor once, such as "A, B, clients=1, clients=2". */
    public String describeLevels() {
        return variants.stream()
                .flatMap(variant -> variant.levels().stream())
                .map(Variant.Level::label)
                .distinct()
                .collect(joining(", "));
    }

    public Definition with(Schedule other) {
        return new Definition(name, system, variants, other, margin, probes, headline, unmatched);
    }

    /** Of these metrics, the one that the verdicts are about: the one that was chosen, the mean latency at a fixed rate, or else the first. */
    public <M> Optional<M> headlineAmong(List<M> metrics, Function<M, String> name) {
        String wanted = requireNonNullElse(
                headline,
                variants.stream().anyMatch(variant -> variant.workload().paced()) ? "latency_mean" : "");
        return metrics.stream()
                .filter(metric -> name.apply(metric).equals(wanted))
                .findFirst()
                .or(() -> metrics.stream().findFirst());
    }

    public SettingRules settingRules() {
        return system == null ? SettingRules.NONE : system.rules();
    }
}
