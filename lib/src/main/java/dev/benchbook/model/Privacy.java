package dev.benchbook.model;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Internal. Results and notebooks get shared, and a home folder's path names its owner. */
public final class Privacy {
    private static final Pattern HOME = Pattern.compile("(?<![\\w/.-])(?:"
            + Stream.of(System.getProperty("user.home"), requireNonNullElse(System.getenv("HOME"), ""))
                    .filter(home -> home.length() > 1)
                    .map(home -> Pattern.quote(home) + "|")
                    .collect(joining())
            + "/home/[^/\\s]+)(?=/)");

    private Privacy() {}

    public static String withoutHome(String text) {
        return HOME.matcher(text).replaceAll("~");
    }
}
