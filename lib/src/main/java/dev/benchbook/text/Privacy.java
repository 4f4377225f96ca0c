package dev.benchbook.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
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

    private static final Set<String> NAMES = Set.of("name", "variant", "reference", "factor", "level");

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

    /** Undoes {@link #withoutHome}, with the current user's home directory. */
    public static String withOwnHome(String text) {
        return text.replaceAll(
                "(?<![\\w/.-])~(?=/)", Matcher.quoteReplacement(OWN_HOMES.isEmpty() ? "~" : OWN_HOMES.getLast()));
    }

    /** The tree with each text changed, except for names: {@link #label} has redacted those, and they identify things. */
    public static JsonNode rewritten(JsonNode node, UnaryOperator<String> change) {
        if (node instanceof ObjectNode object) {
            object.properties().stream()
                    .filter(field -> !NAMES.contains(field.getKey()))
                    .forEach(field -> field.setValue(rewritten(field.getValue(), change)));
        } else if (node instanceof ArrayNode array) {
            IntStream.range(0, array.size()).forEach(i -> array.set(i, rewritten(array.get(i), change)));
        } else if (node.isTextual()) {
            return new TextNode(change.apply(node.asText()));
        }
        return node;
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
