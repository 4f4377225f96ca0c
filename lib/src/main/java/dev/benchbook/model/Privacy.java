package dev.benchbook.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Internal. Results and notebooks get shared, and a home folder's path names its owner. */
public final class Privacy {
    private static final List<String> OWN = Stream.of(
                    System.getProperty("user.home"), requireNonNullElse(System.getenv("HOME"), ""))
            .filter(home -> home.length() > 1)
            .toList();
    private static final Pattern HOME = Pattern.compile("(?<![\\w/.-])(?:"
            + OWN.stream().map(home -> Pattern.quote(home) + "|").collect(joining())
            + "/home/[^/\\s]+)(?=/)");

    private Privacy() {}

    public static String withoutHome(String text) {
        return HOME.matcher(text).replaceAll("~");
    }

    /**
     * A name as results know it. Your own home is {@code ~} in it, and another's is {@code ~} and four digits of its
     * hash, so that names which differ stay different.
     */
    public static String label(String name) {
        return HOME.matcher(name)
                .replaceAll(home -> OWN.contains(home.group())
                        ? "~"
                        : "~" + Json.fingerprint(home.group().getBytes(UTF_8)).substring(0, 4));
    }

    /** Which of these labels is meant by a name, as it was typed or as it is shown. */
    public static Optional<String> find(String name, List<String> labels) {
        List<String> shortened = labels.stream()
                .filter(label -> label.replaceAll("~\\p{XDigit}{4}(?=/)", "~").equals(name))
                .toList();
        return Stream.concat(Stream.of(name, label(name)), shortened.stream().filter(_ -> shortened.size() == 1))
                .filter(labels::contains)
                .findFirst();
    }
}
