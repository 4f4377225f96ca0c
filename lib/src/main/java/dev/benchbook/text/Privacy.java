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
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Internal. Removes home directory paths from text. They reveal user names, and results and notebooks get shared. */
public final class Privacy {
    private static final List<String> OWN_HOMES = Stream.of(
                    System.getProperty("user.home"), requireNonNullElse(System.getenv("HOME"), ""))
            .filter(home -> home.length() > 1)
            .toList();
    /** A folder's name ends here, and is not the start of a longer one. */
    private static final String NAME_ENDS = "(?![\\w\\p{L}-]|\\.\\w)";

    private static final Pattern HOME = Pattern.compile("(?<![\\w/.-])(?:"
            + OWN_HOMES.stream()
                    .map(home -> Pattern.quote(home) + NAME_ENDS + "|")
                    .collect(joining()) + "/home/[^/\\s]+(?=/))");

    /** Stands for the author's home directory in a stored definition, where ~ could be the author's own text. */
    public static final String HOME_MARK = "‹home›";

    private static final String NO_PATH_BEFORE = "(?<![\\w/.-])";

    private static volatile List<String> authorsHomes = OWN_HOMES;

    private static final Set<String> NAMES = Set.of("name", "variant", "reference", "factor", "level");

    private Privacy() {}

    /** Those of the user who defined the experiment. */
    public static List<String> authorsHomes() {
        return authorsHomes;
    }

    /** For a worker that runs under another account, or on another machine. */
    public static void workFor(List<String> homes) {
        authorsHomes = homes;
    }

    /** With ~ for the user's home directory, for a text that is only read. */
    public static String withoutHome(String text) {
        return replaced(replaced(text, authorsHomes, "~"), OWN_HOMES, "~");
    }

    /** With {@link #HOME_MARK}, for a text that a repeat runs. */
    public static String withHomeMark(String text) {
        return replaced(text, authorsHomes, HOME_MARK);
    }

    private static String replaced(String text, List<String> homes, String replacement) {
        String result = text;
        for (String home : homes) {
            result = result.contains(home)
                    ? result.replaceAll(NO_PATH_BEFORE + Pattern.quote(home) + NAME_ENDS, replacement)
                    : result;
        }
        return result;
    }

    /** Undoes {@link #withHomeMark}, with the current user's home directory. */
    public static String withOwnHome(String text) {
        return text.replace(HOME_MARK, OWN_HOMES.isEmpty() ? "~" : OWN_HOMES.getLast());
    }

    /** Up to format 2 the mark was ~, which is taken for one where a path can begin. */
    public static String withHomeMarkForTilde(String text) {
        return text.replaceAll("(?<![^\\s=:,\"'(<>])~(?=/)", HOME_MARK);
    }

    /**
     * The name as stored in results. The current user's home directory becomes {@code ~}. Another user's becomes
     * {@code ~} and four hex digits of its hash, so that distinct names stay distinct.
     */
    public static String label(String name) {
        return HOME.matcher(Secrets.hidden(name))
                .replaceAll(home -> OWN_HOMES.contains(home.group())
                        ? "~"
                        : "~" + Json.fingerprint(home.group().getBytes(UTF_8)).substring(0, 4));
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
