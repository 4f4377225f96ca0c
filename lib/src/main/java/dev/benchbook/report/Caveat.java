package dev.benchbook.report;

import dev.benchbook.diagnostic.Diagnostic;
import java.util.List;
import java.util.stream.Stream;

/** Internal. A sentence that qualifies a result, under a word that says how gravely. */
public record Caveat(String heading, String text) {
    static Caveat warning(String text) {
        return new Caveat("Warning", text);
    }

    /** The gravest come first. */
    public static List<Caveat> of(List<Diagnostic> diagnostics) {
        List<Diagnostic> problems = diagnostics.stream()
                .filter(one -> one.severity() == Diagnostic.Severity.INVALID)
                .toList();
        List<Diagnostic> others = diagnostics.stream()
                .filter(one -> !problems.contains(one.as(Diagnostic.Severity.INVALID)))
                .toList();
        return Stream.concat(
                        DiagnosticText.sentences(problems).stream().map(text -> new Caveat("Invalid", text)),
                        DiagnosticText.sentences(others).stream().map(Caveat::warning))
                .toList();
    }

    public String line() {
        return heading + ": " + text;
    }
}
