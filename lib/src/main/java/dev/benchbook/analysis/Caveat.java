package dev.benchbook.analysis;

import java.util.List;

/** A sentence that qualifies a result, under a word that says how gravely. */
record Caveat(String heading, String text) {
    static Caveat warning(String text) {
        return new Caveat("Warning", text);
    }

    /** The gravest come first. */
    static List<Caveat> of(List<Diagnostic> diagnostics) {
        List<String> problems = DiagnosticText.sentences(diagnostics.stream()
                .filter(one -> one.severity() == Diagnostic.Severity.INVALID)
                .toList());
        return DiagnosticText.sentences(diagnostics).stream()
                .map(text -> problems.contains(text) ? new Caveat("Invalid", text) : warning(text))
                .toList();
    }

    String line() {
        return heading + ": " + text;
    }
}
