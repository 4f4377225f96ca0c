package dev.benchbook.kernel.compare;

import java.util.List;
import java.util.Map;

/** Puts the library's messages in the terms of the command line: an option where they name a method. */
final class ShellWords {
    private static final List<Map.Entry<String, String>> TERMS = List.of(
            Map.entry("say outputMayDiffer\\(\\)", "add --output-may-differ"),
            Map.entry("say allowExit\\(\\d+\\)", "add --ignore-failure"),
            Map.entry("\\btimeout\\(\\.\\.\\.\\)", "--timeout"),
            Map.entry("\\bprepare\\(\\.\\.\\.\\)", "--setup"),
            Map.entry("\\bbefore\\(\\.\\.\\.\\)", "--prepare"),
            Map.entry("\\bfilter\\(pattern\\)", "--filter"),
            Map.entry("a shorter warmup\\(\\) and measure\\(\\)", "a shorter --warmup"),
            Map.entry("Give it more time\\.", "Give it more time with --within."),
            Map.entry("Choose one with param\\(\"(\\w+)\", value\\), or run each .*", "Give its values with -L $1."),
            Map.entry("Give each argument as a string of its own, or use Program\\.shell\\.", "Leave out -N."),
            Map.entry("starts in the notebook's folder", "starts here"),
            // The command keeps no run but what it exports.
            Map.entry(" Finished rounds are kept; run\\(\\) finishes this run\\.|^Stored as run .*", ""));

    private ShellWords() {}

    static String of(String text) {
        String said = text;
        for (Map.Entry<String, String> term : TERMS) {
            said = said.replaceAll(term.getKey(), term.getValue());
        }
        return said;
    }
}
