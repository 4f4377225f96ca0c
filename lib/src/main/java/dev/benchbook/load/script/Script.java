package dev.benchbook.load.script;

import static java.util.stream.Collectors.joining;

import dev.benchbook.failure.Require;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.workload.Transactions;
import dev.benchbook.text.Spelling;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Internal. A script in pgbench's language, parsed for JDBC. A script that would not behave as it does in pgbench is
 * rejected.
 */
public record Script(List<Step> steps) {
    /** pgbench treats any non-ASCII character as a letter. */
    static final String NAME = "[A-Za-z_\\P{ASCII}][\\w\\P{ASCII}]*+";

    private static final int MAX_PARAMETERS = 255;
    private static final Pattern META = Pattern.compile("\\\\(\\w*)((?:\\\\\\n|[^\\n])*+)");
    private static final Pattern SET = Pattern.compile("\\s+(" + NAME + ")\\s+(.+)", Pattern.DOTALL);

    /** pgbench finds variables in the raw text, including quotes and comments. */
    private static final Pattern VARIABLE = Pattern.compile(":(" + NAME + ")|:+");

    /** Comments, quoted text, words, and then any one character. */
    private static final Pattern TOKEN = Pattern.compile(
            "--[^\\n]*+|/\\*.*?\\*/|[eE]'(?:[^'\\\\]++|\\\\.|'')*+'|'[^']*+'|\"[^\"]*+\"|(\\$(?:" + NAME
                    + ")?\\$).*?\\1|/\\*|[A-Za-z_\\P{ASCII}][\\w$\\P{ASCII}]*+|.",
            Pattern.DOTALL);

    sealed interface Step {}

    record Assignment(String name, Expression value) implements Step {}

    /**
     * A statement.
     *
     * @param texts the SQL text before each variable, and after the last
     * @param withMarks the statement with JDBC's question marks for its variables
     * @param quoted a variable in quotes or in a comment, where it cannot be a parameter; absent if there is none
     */
    record Query(
            List<String> texts,
            List<String> variables,
            String withMarks,
            @Nullable String quoted) implements Step {}

    public static Script parse(String script, Set<String> parameters) {
        String text = script.replace("\r\n", "\n");
        Reader reader = new Reader();
        reader.names.addAll(parameters);
        Matcher token = TOKEN.matcher(text);
        int at = 0;
        try {
            while (at < text.length() && token.find(at)) {
                Matcher meta = token.group().equals("\\") ? META.matcher(text).region(at, text.length()) : null;
                if (meta != null && meta.lookingAt()) {
                    reader.meta(meta.group(1), meta.group(2).replace("\\\n", " "));
                    at = meta.end();
                } else {
                    reader.sql(token.group());
                    at = token.end();
                }
            }
            reader.endStatement();
        } catch (BenchbookException e) {
            throw new BenchbookException(
                    "Line " + text.substring(0, at).stripTrailing().split("\n", -1).length + " of the script: "
                            + e.getMessage(),
                    e);
        }
        Require.that(
                reader.steps.stream().anyMatch(Query.class::isInstance),
                "The script has no SQL statement. Give it one.");
        return new Script(List.copyOf(reader.steps));
    }

    /** Throws if pgbench could not run the script under this protocol. */
    public void checkFor(Transactions.Protocol protocol) {
        for (Step step : steps) {
            if (step instanceof Query query && protocol != Transactions.Protocol.SIMPLE) {
                Require.that(
                        query.quoted() == null,
                        "The script has :" + query.quoted() + " in quotes or in a comment. Under the " + protocol
                                + " protocol Pgbench takes that for a parameter, and fails. Put a space after the colon, or"
                                + " choose protocol(\"simple\"), which fills in a variable there too.");
                Require.that(
                        query.variables().size() <= MAX_PARAMETERS,
                        "A statement has more than " + MAX_PARAMETERS
                                + " variables, which Pgbench refuses. Use fewer.");
            }
        }
    }

    private static final class Reader {
        private final List<String> names = new ArrayList<>(List.of("scale", "client_id"));
        private final List<Step> steps = new ArrayList<>();
        private final StringBuilder sql = new StringBuilder();
        private final BitSet inQuotes = new BitSet();
        private int depth;

        void meta(String command, String rest) {
            Require.that(
                    command.equalsIgnoreCase("set"),
                    "\\" + (command.isEmpty() ? StringUtils.left(rest, 1) : command)
                            + " is not supported. A Jdbc script has only \\set; Pgbench.script has the rest.");
            endStatement();
            Matcher set = SET.matcher(rest);
            Require.that(set.matches(), "write \\set NAME EXPRESSION, with a name that does not begin with a digit.");
            steps.add(new Assignment(set.group(1), Expression.Parser.parse(set.group(2), this::requireSet)));
            names.add(set.group(1));
        }

        void sql(String token) {
            Require.that(!token.equals("'") && !token.equals("\""), "this quote is never closed.");
            Require.that(!token.equals("/*"), "this comment is never closed.");
            Require.that(
                    !token.startsWith("/*") || token.indexOf("/*", 2) < 0,
                    "a comment within a comment is not supported; Pgbench.script takes it.");
            Require.that(!token.equals("{"), "{ is not SQL. Put it in quotes.");
            Require.that(
                    !(token.equalsIgnoreCase("atomic") && sql.toString().matches("(?is).*\\bbegin\\s+")),
                    "BEGIN ATOMIC is not supported. Make the function in setup(...), or use Pgbench.script.");
            if (sql.isEmpty() && (token.isBlank() || token.startsWith("--"))) {
                return;
            }
            if (token.matches("(?s)(--|/\\*|[eE]?'|\"|\\$.).*")) {
                inQuotes.set(sql.length(), sql.length() + token.length());
            }
            sql.append(token);
            depth = Math.max(0, depth + (token.equals("(") ? 1 : token.equals(")") ? -1 : 0));
            if (token.equals(";") && depth == 0) {
                endStatement();
            }
        }

        void endStatement() {
            if (sql.isEmpty()) {
                return;
            }
            List<String> texts = new ArrayList<>();
            List<String> variables = new ArrayList<>();
            StringBuilder withMarks = new StringBuilder();
            String quoted = null;
            int from = 0;
            for (MatchResult found : VARIABLE.matcher(sql)
                    .results()
                    .filter(colon -> colon.group(1) != null)
                    .toList()) {
                if (inQuotes.get(found.start())) {
                    quoted = found.group(1);
                }
                if (!inQuotes.get(found.start()) || found.group(1).matches("(default|random)_seed")) {
                    requireSet(found.group(1));
                }
                texts.add(sql.substring(from, found.start()));
                variables.add(found.group(1));
                withMarks.append(escaped(from, found.start())).append('?');
                from = found.end();
            }
            texts.add(sql.substring(from));
            steps.add(new Query(texts, variables, withMarks + escaped(from, sql.length()), quoted));
            sql.setLength(0);
            inQuotes.clear();
        }

        /** Doubles each question mark that is an operator, as JDBC requires. */
        private String escaped(int from, int to) {
            return IntStream.range(from, to)
                    .mapToObj(at -> sql.charAt(at) == '?' && !inQuotes.get(at) ? "??" : sql.substring(at, at + 1))
                    .collect(joining());
        }

        private void requireSet(String name) {
            Require.that(
                    names.contains(name),
                    ":" + name + " has not been set." + Spelling.suggestion(name, names)
                            + " Put a \\set before it, or give it as in script(text, Map.of(\"" + name + "\", 1)).");
        }
    }
}
