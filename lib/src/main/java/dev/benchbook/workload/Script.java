package dev.benchbook.workload;

import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Require;
import dev.benchbook.model.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A script in pgbench's language, ready for JDBC.
 *
 * @param variables how many there are; the first two are scale and client_id
 */
record Script(List<Step> steps, int variables) {
    private static final Pattern META = Pattern.compile("\\\\(\\w*)((?:\\\\\\n|[^\\n])*+)");
    private static final Pattern SET = Pattern.compile("\\s+(\\w+)\\s+(.+)", Pattern.DOTALL);

    /** Comments, quoted text, casts, variables, and then any one character. */
    private static final Pattern TOKEN = Pattern.compile(
            "--[^\\n]*+|/\\*.*?\\*/|(?<!\\w)[eE]'(?:[^'\\\\]++|\\\\.|'')*+'|'[^']*+'|\"[^\"]*+\""
                    + "|(?<!\\w)(\\$(?:[A-Za-z_]\\w*)?\\$).*?\\1|::|:[A-Za-z_]\\w*+|.",
            Pattern.DOTALL);

    sealed interface Step {}

    record Assignment(int slot, Expression value) implements Step {}

    /** A statement with question marks, and the variable for each. */
    record Query(String sql, List<Integer> slots) implements Step {}

    static Script parse(String script) {
        String text = script.replace("\r\n", "\n");
        Reader reader = new Reader();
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
        } catch (BenchbookException e) {
            throw new BenchbookException(
                    "Line " + text.substring(0, at).split("\n", -1).length + " of the script: " + e.getMessage(), e);
        }
        reader.endStatement();
        Require.that(
                reader.steps.stream().anyMatch(Query.class::isInstance),
                "The script has no SQL statement. Give it one.");
        return new Script(List.copyOf(reader.steps), reader.names.size());
    }

    private static final class Reader {
        private final List<String> names = new ArrayList<>(List.of("scale", "client_id"));
        private final List<Step> steps = new ArrayList<>();
        private final StringBuilder sql = new StringBuilder();
        private final List<Integer> slots = new ArrayList<>();
        private int depth;

        void meta(String command, String rest) {
            Require.that(
                    command.equals("set"),
                    "\\" + command + " is not supported. A Jdbc script has only \\set; Pgbench.script has the rest.");
            endStatement();
            Matcher set = SET.matcher(rest);
            Require.that(set.matches(), "write \\set NAME EXPRESSION.");
            Expression value = Expression.Parser.parse(set.group(2), this::slot);
            if (!names.contains(set.group(1))) {
                names.add(set.group(1));
            }
            steps.add(new Assignment(slot(set.group(1)), value));
        }

        void sql(String token) {
            Require.that(!token.equals("'") && !token.equals("\""), "this quote is never closed.");
            depth += token.equals("(") ? 1 : token.equals(")") ? -1 : 0;
            if (token.equals(";") && depth == 0) {
                endStatement();
            } else if (token.startsWith("--") || token.startsWith("/*")) {
                sql.append(token.startsWith("/*+") ? token : " "); // a planner hint stays
            } else if (token.length() > 1 && token.charAt(0) == ':' && token.charAt(1) != ':') {
                slots.add(slot(token.substring(1)));
                sql.append('?');
            } else {
                sql.append(token.equals("?") ? "??" : token);
            }
        }

        void endStatement() {
            if (!sql.toString().isBlank()) {
                steps.add(new Query(sql.toString().strip(), List.copyOf(slots)));
            }
            sql.setLength(0);
            slots.clear();
        }

        private int slot(String name) {
            Require.that(
                    names.contains(name),
                    ":" + name + " has not been set." + Spelling.suggestion(name, names) + " Put a \\set before it.");
            return names.indexOf(name);
        }
    }
}
