package dev.benchbook.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.benchbook.model.BenchbookException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Internal. Keeps passwords and tokens out of what is stored and shown. A mark with a secret's name and 16 bits of its hash takes its place,
 * which tells two apart and is too little to find one by guessing.
 */
public final class Secrets {
    private static final String NAME =
            "(?!-*no-)[\\w.-]{0,64}(?:token|secret|passw(?:or)?d|passphrase|(?<![a-z])pwd?|\\w[_-]?pass|auth|[_-]key|(?:api|access|private)key|credentials?)\\d?";

    /** In quotes, with the ways in which SQL and a shell write a quote within them, or else a word. */
    private static final String VALUE =
            "[\"']?(?<value>(?<=\")(?:[^\"\\\\\\n]++|\\\\.)++(?=\")|(?<=')(?:[^'\\n]++|''|'\\\\'')++(?=')|(?<![\"'])[^\\s&;|()\"']++)";

    private static final String NAMED = "(?<![\\w.‹:-])-{0,2}(?<name>" + NAME + ")";
    private static final Pattern SECRET_NAME = Pattern.compile(NAME, Pattern.CASE_INSENSITIVE);
    private static final Pattern MARK = Pattern.compile("‹secret:([\\w.-]+):\\p{XDigit}{4}›");

    /** These programs' option --password takes no value. */
    private static final String ASKING = "psql|pg_dump|pg_restore";

    /** Those that are secrets wherever they stand. One without a name is a password. */
    private static final List<Pattern> IN_CODE = patterns(
            "://[^\\s/:@‹]*+:(?!\\d+/)(?<value>[^\\s\"']+)@",
            "https?://(?<value>[\\w-]{8,}+)@",
            "[?&](?<name>" + NAME + "|sig|[\\w-]*signature)=" + VALUE,
            "\\b(?<name>password)(?:\\s+E?(?=')|=(?!\\$))" + VALUE,
            "\\b(?<name>password)\\s+(\\$\\w*\\$)(?<value>.+?)\\2",
            "\\b(?<name>authorization): *(?:bearer|basic|token) +" + VALUE,
            "(?-i:\\b(?<value>(?:gh[pousr]_|github_pat_|glpat-|xox[abp]-|AKIA|sk-)[\\w-]{16,}))");

    /** In SQL or Java, these could be a column or a variable. */
    private static final List<Pattern> IN_COMMANDS = patterns(
            "\\$\\{(?<name>" + NAME + "):?[-=](?<value>[^}]++)}",
            NAMED + "=" + VALUE,
            "(?<![\\w-])--(?<!(?:" + ASKING + ")[^|;\\n]{0,200})(?<name>" + NAME + ")(?: |\\\\\\n)++(?!-)" + VALUE,
            "\\bdiset +\\w+ +(?<name>" + NAME + ") +" + VALUE,
            "(?<=[\"']|^)(?<name>" + NAME + "): *+(?<value>[^\\s\"']++)(?=[\"']|$)",
            "\"(?<name>" + NAME + ")\\\\?\": *+\\\\?\"(?<value>[^\"\\\\]++)",
            "\\bcurl\\b[^|;\\n]*? (?:-u|--user) +[\"']?[^\\s:]++:(?<value>[^\\s\"']++)",
            "(?-i:\\b(?:mysql|mariadb)[\\w-]*+[^|;\\n]*? -p)" + VALUE,
            "(?-i:\\b(?:(?:redis|valkey)-\\w++[^|;\\n]*? -a|sshpass -p) +)" + VALUE);

    /** The fields of a definition that hold SQL, Java or data. */
    private static final Set<String> CODE = Set.of("sql", "source", "text");

    /** A program's standard input, which may be a script or a list of variables. */
    private static final String INPUT = "input";

    /** The marks of the secrets that this process has met, so that a program's own output cannot give one away. */
    private static final Map<String, String> KNOWN = new ConcurrentHashMap<>();

    static {
        // A shell has put their values into a command before Benchbook sees it.
        System.getenv().entrySet().stream()
                .filter(variable -> SECRET_NAME.matcher(variable.getKey()).matches())
                .forEach(variable -> marked(variable.getKey(), variable.getValue()));
    }

    private Secrets() {}

    private static List<Pattern> patterns(String... patterns) {
        return Stream.of(patterns)
                .map(pattern -> Pattern.compile(pattern, Pattern.CASE_INSENSITIVE))
                .toList();
    }

    /** The value of a variable or a parameter, as it may be shown. */
    public static String value(String name, String value) {
        return SECRET_NAME.matcher(name).matches() ? marked(name, value) : hidden(value);
    }

    /** A reference to a variable or a file is no secret, and neither is a short value under a name that has other uses, such as sort_key. */
    private static String marked(String name, String value) {
        int shortest = name.matches("(?i).*[_-]key\\d?") && !name.matches("(?i).*(api|access|private|secret).*")
                ? 16
                : name.matches("(?i).*(token|pass|auth)\\d?") && !name.matches("(?i).*(require|master|cli).*") ? 8 : 1;
        boolean file = value.matches("(?s)[~.]?/.*") && !name.matches("(?i).*password\\d?");
        if (value.length() < shortest
                || file
                || value.matches(
                        "(?s).*‹secret:.*|\\$([A-Z_\\d]*|[a-z_]+|[{(].*)|\\{\\w+}|(?i:true|false|on|off|yes|no)")) {
            return value;
        }
        String mark = mark(name, value);
        // A plain word, such as postgres, would be found in every path.
        if (value.length() >= 8 && !value.matches("[a-zA-Z][a-z]{0,14}|\\d{0,11}")) {
            KNOWN.putIfAbsent(value, mark);
        }
        return mark;
    }

    private static String mark(String name, String value) {
        return "‹secret:" + name + ":" + Json.fingerprint(value).substring(0, 4) + "›";
    }

    public static String hidden(String text) {
        return hidden(replaced(text, IN_COMMANDS), IN_CODE);
    }

    /** The same for SQL or Java. */
    public static String hiddenInCode(String text) {
        return hidden(text, IN_CODE);
    }

    private static String hidden(String text, List<Pattern> patterns) {
        String hidden = replaced(text, patterns);
        for (Map.Entry<String, String> known : KNOWN.entrySet()) {
            hidden = hidden.replace(known.getKey(), known.getValue());
        }
        return hidden;
    }

    private static String replaced(String text, List<Pattern> patterns) {
        if (text.length() < 8) {
            return text;
        }
        String result = text;
        for (Pattern pattern : patterns) {
            String whole = result;
            result = pattern.matcher(whole)
                    .replaceAll(found -> Matcher.quoteReplacement(whole.substring(found.start(), found.start("value"))
                            + marked(
                                    pattern.namedGroups().containsKey("name") ? found.group("name") : "password",
                                    found.group("value"))
                            + whole.substring(found.end("value"), found.end())));
        }
        return result;
    }

    /** The words of a command, in which a secret may follow its option. */
    public static List<String> hidden(List<String> argv) {
        String line = hidden(String.join(" ", argv));
        return IntStream.range(0, argv.size())
                .mapToObj(i -> {
                    String word = argv.get(i);
                    return i > 0
                                    && argv.get(i - 1).matches("(?i)--" + NAME)
                                    && !word.startsWith("-")
                                    && !argv.getFirst().matches(".*(" + ASKING + ")")
                            ? marked(argv.get(i - 1).substring(2), word)
                            : Stream.of(0, 2, word.indexOf(':') + 1)
                                    .filter(start -> start < word.length()
                                            && line.contains(
                                                    word.substring(0, start) + mark("password", word.substring(start))))
                                    .map(start -> word.substring(0, start) + mark("password", word.substring(start)))
                                    .findFirst()
                                    .orElseGet(() -> hidden(word));
                })
                .toList();
    }

    /** From now on, the secrets in this value are hidden wherever they turn up. */
    public static void remember(Object value) {
        hide(Json.MAPPER.valueToTree(value), "");
    }

    /** The value as JSON, without its secrets. */
    public static JsonNode hiddenIn(Object value) {
        return hide(Json.MAPPER.valueToTree(value), "");
    }

    private static JsonNode hide(JsonNode node, String field) {
        if (node instanceof ObjectNode object) {
            boolean variable = object.path("value").isTextual() && object.has("name");
            object.properties()
                    .forEach(entry -> entry.setValue(hide(
                            entry.getValue(),
                            variable && entry.getKey().equals("value")
                                    ? object.path("name").asText()
                                    : field.equals(INPUT) ? "" : entry.getKey())));
        } else if (node instanceof ArrayNode array) {
            if (field.equals("command")) {
                return Json.MAPPER.valueToTree(
                        hidden(array.valueStream().map(JsonNode::asText).toList()));
            }
            IntStream.range(0, array.size()).forEach(i -> array.set(i, hide(array.get(i), "")));
        } else if (node.isTextual()) {
            return new TextNode(CODE.contains(field) ? hiddenInCode(node.asText()) : value(field, node.asText()));
        }
        return node;
    }

    /** The value with the {@code given} secrets, each a name and a value, in place of their marks. Throws if one is missing. */
    public static <T> T filled(T value, Class<T> type, List<Map.Entry<String, String>> given) {
        Map<String, Set<String>> marks = marks(value);
        return marks.isEmpty()
                ? value
                : Json.MAPPER.convertValue(
                        Privacy.rewritten(
                                Json.MAPPER.valueToTree(value),
                                text -> MARK.matcher(text).replaceAll(found -> {
                                    String name = found.group(1);
                                    boolean only =
                                            marks.getOrDefault(name, Set.of()).size() == 1;
                                    return Matcher.quoteReplacement(given.reversed().stream()
                                            .filter(secret -> secret.getKey().equals(name)
                                                    && (only
                                                            || mark(name, secret.getValue())
                                                                    .equals(found.group())))
                                            .map(Map.Entry::getValue)
                                            .findFirst()
                                            .orElseThrow(() -> new BenchbookException("The run had the secret " + name
                                                    + ", which is not stored. Give it with secret(\"" + name
                                                    + "\", value)"
                                                    + (only ? "." : ", once for each value that it had."))));
                                })),
                        type);
    }

    /** The marks in a value, in their order, by their secrets' names. */
    public static Map<String, Set<String>> marks(Object value) {
        return MARK.matcher(Json.write(value))
                .results()
                .collect(Collectors.groupingBy(
                        found -> found.group(1),
                        TreeMap::new,
                        Collectors.mapping(MatchResult::group, Collectors.toCollection(LinkedHashSet::new))));
    }
}
