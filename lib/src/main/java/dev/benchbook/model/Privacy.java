package dev.benchbook.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Internal. Removes home directory paths from text. They reveal user names, and results and notebooks get shared. */
public final class Privacy {
    private static final List<String> OWN_HOMES = Stream.of(
                    System.getProperty("user.home"), requireNonNullElse(System.getenv("HOME"), ""))
            .filter(home -> home.length() > 1)
            .toList();
    private static final Pattern HOME = Pattern.compile("(?<![\\w/.-])(?:"
            + OWN_HOMES.stream().map(home -> Pattern.quote(home) + "|").collect(joining())
            + "/home/[^/\\s]+)(?=/)");

    private Privacy() {}

    public static String withoutHome(String text) {
        return HOME.matcher(text).replaceAll("~");
    }

    /**
     * The name as stored in results. The current user's home directory becomes {@code ~}. Another user's becomes
     * {@code ~} and four hex digits of its hash, so that distinct names stay distinct.
     */
    public static String label(String name) {
        return HOME.matcher(name)
                .replaceAll(home -> OWN_HOMES.contains(home.group())
                        ? "~"
                        : "~" + Json.fingerprint(home.group().getBytes(UTF_8)).substring(0, 4));
    }

    /** Finds the label for a name, which may be given as originally typed or as displayed. */
    public static Optional<String> find(String name, List<String> labels) {
        List<String> shortened = labels.stream()
                .filter(label -> label.replaceAll("~\\p{XDigit}{4}(?=/)", "~").equals(name))
                .toList();
        return Stream.concat(Stream.of(name, label(name)), shortened.stream().filter(_ -> shortened.size() == 1))
                .filter(labels::contains)
                .findFirst();
    }
}
