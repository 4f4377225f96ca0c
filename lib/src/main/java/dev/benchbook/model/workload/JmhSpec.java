package dev.benchbook.model.workload;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.benchbook.text.Json;
import java.lang.reflect.Member;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Internal. A JMH benchmark.
 *
 * @param source empty if the benchmarks are those of the first library, which is a jar that JMH has been run on
 * @param filter for a jar, a regular expression that is found in the names of the benchmarks that are wanted
 * @param benchmark the method or group; empty if the source has only one
 * @param parameters values for its {@code @Param} fields
 */
public record JmhSpec(
        String source,
        String benchmark,
        Map<String, String> parameters,
        List<String> libraries,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) String filter)
        implements WorkloadSpec {
    public JmhSpec {
        filter = Objects.requireNonNullElse(filter, "");
    }

    public boolean fromJar() {
        return source.isEmpty();
    }

    @Override
    public Optional<Member> member() {
        return Optional.of(Member.BENCHMARK).filter(_ -> fromJar());
    }

    public JmhSpec withFilter(String pattern) {
        return new JmhSpec(source, benchmark, parameters, libraries, pattern);
    }
    /** Whether the name is that of a parameter is checked once the source has been compiled. */
    @Override
    public JmhSpec swept(String name, Object value) {
        return name.equals("benchmark")
                ? new JmhSpec(source, value.toString(), parameters, libraries, filter)
                : withParameter(name, value);
    }

    public JmhSpec withParameter(String name, Object value) {
        Map<String, String> more = new TreeMap<>(parameters);
        more.put(name, value.toString());
        return new JmhSpec(source, benchmark, more, libraries, filter);
    }

    /** A library's path below the directory that a worker on another machine is copied to. */
    public static String copyOf(String library) {
        return "libraries/" + Json.fingerprint(library) + "-" + Path.of(library).getFileName();
    }

    @Override
    public String mainMetric() {
        return "score";
    }

    @Override
    public String describe() {
        return (benchmark.isEmpty() ? "a JMH benchmark" : benchmark + " by JMH")
                + parameters.entrySet().stream()
                        .map(parameter -> ", " + parameter.getKey() + " " + parameter.getValue())
                        .collect(joining());
    }
}
