package dev.benchbook.inference;

import dev.benchbook.model.Definition;
import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.workload.WorkloadCall;
import dev.benchbook.text.Privacy;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** What sets a variant apart from its baseline, as the calls that only one of them has. Runs can be averaged if theirs are equal. */
record Question(String variant, String baseline, Set<String> ofVariant, Set<String> ofBaseline) {
    private static final Pattern FOLDER =
            Pattern.compile("(?<=[\\s\"=])(?:~|" + Privacy.HOME_MARK + ")?/(?:[^\"\\s]*/)?");

    /** One for each member of a suite. */
    static Set<Question> of(Run run, String name) {
        Definition definition = run.definition();
        List<Variant> suite = definition.suite(name);
        return (suite.isEmpty() ? Stream.of(definition.variant(name)) : suite.stream())
                .map(variant -> of(run, variant, definition.variant(variant.block())))
                .collect(Collectors.toSet());
    }

    /** Each machine keeps its builds and libraries in a folder of its own, so paths count from the folder that they all share. */
    private static Question of(Run run, Variant variant, Variant baseline) {
        List<String> own = only(calls(run, variant), calls(run, baseline));
        List<String> other = only(calls(run, baseline), calls(run, variant));
        String common = StringUtils.getCommonPrefix(Stream.concat(own.stream(), other.stream())
                .flatMap(call -> FOLDER.matcher(call).results())
                .map(MatchResult::group)
                .toArray(String[]::new));
        int shared = common.lastIndexOf('/') + 1;
        return new Question(variant.name(), baseline.name(), shortened(own, shared), shortened(other, shared));
    }

    private static List<String> calls(Run run, Variant variant) {
        return Stream.of(
                        variant.treatments().stream().map(TreatmentSpec::call),
                        Stream.of(WorkloadCall.of(variant.workload()).toString()),
                        Stream.ofNullable(run.header().builds().get(variant.name()))
                                .map(build -> build.version()))
                .flatMap(calls -> calls)
                .map(call -> call.replaceAll(",\\n\\s*", ", ").replaceAll("\\n\\s*", ""))
                .toList();
    }

    private static List<String> only(List<String> one, List<String> other) {
        return one.stream().filter(call -> !other.contains(call)).toList();
    }

    private static Set<String> shortened(List<String> calls, int shared) {
        return calls.stream()
                .map(call -> FOLDER.matcher(call)
                        .replaceAll(folder ->
                                Matcher.quoteReplacement(folder.group().substring(shared))))
                .collect(Collectors.toSet());
    }
}
