package dev.benchbook.load.query;

import static java.util.stream.Collectors.joining;

import dev.benchbook.model.workload.QuerySpec;
import dev.benchbook.postgres.SqlText;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.postgresql.core.Parser;

/** The psql scripts for a variant's query. */
record QueryScripts(QuerySpec spec) {

    private static final Pattern PARENTHESES = Pattern.compile("\\([^()]*\\)");
    private static final Pattern COPY_OF_QUERY = Pattern.compile("(?is)\\\\?copy\\s*\\((.*)\\)\\s*to\\s.*");
    private static final Pattern CONTEXT =
            Pattern.compile("(?is)(set|reset|create\\s+(or\\s+replace\\s+)?(temp\\w*\\s+)?view)\\s.*");
    private static final Pattern META_COMMAND = Pattern.compile("(?m)^[ \\t]*\\\\.*");

    String query() {
        return spec.queries().getFirst().sql();
    }

    /** Empty if there is nothing to prepare. */
    String before() {
        return Stream.of(spec.before(), spec.queries().getFirst().before())
                .filter(sql -> !sql.isBlank())
                .collect(joining("\n;\n"));
    }

    Map<String, String> variables() {
        Map<String, String> variables = new TreeMap<>(spec.parameters());
        variables.put("scale", Integer.toString(spec.data().scale()));
        return variables;
    }

    /** The statements of its preparation that load a library. */
    String loads() {
        return Pattern.compile("(?i)(?:\\A|;)\\s*(load\\s*'[^']*')")
                .matcher(SqlText.withoutComments(before()))
                .results()
                .map(load -> load.group(1) + ";\n")
                .collect(joining());
    }

    /** Whether the query asks for its rows in an order. */
    boolean isOrdered() {
        String outer = unwrapped(bare(query()));
        for (String shorter = ""; !shorter.equals(outer); ) {
            shorter = outer;
            outer = PARENTHESES.matcher(outer).replaceAll(" ");
        }
        return outer.matches("(?is).*\\border\\s+by\\b.*");
    }

    private static String bare(String sql) {
        return SqlText.bare(sql).strip();
    }

    private static String unwrapped(String statement) {
        return COPY_OF_QUERY.matcher(statement).replaceFirst("$1");
    }

    /**
     * Prints the plan of each statement that has one; for the others EXPLAIN fails. Statements that only set the scene for a later one are
     * run, and rolled back.
     */
    String explain() {
        List<String> statements = statements();
        boolean hasContext = statements.stream()
                .anyMatch(statement -> CONTEXT.matcher(bare(statement)).matches());
        return META_COMMAND
                        .matcher(query())
                        .results()
                        .map(MatchResult::group)
                        .filter(line -> line.strip().startsWith("\\set"))
                        .map(line -> line + "\n")
                        .collect(joining())
                + statements.stream()
                        .map(statement -> (CONTEXT.matcher(bare(statement)).matches()
                                        ? statement
                                        : "EXPLAIN (COSTS OFF) " + unwrapped(statement.strip()))
                                + "\n;\n")
                        .collect(joining("", hasContext ? "BEGIN;\n" : "", hasContext ? "ROLLBACK;\n" : ""));
    }

    private List<String> statements() {
        String sql = META_COMMAND
                .matcher(query().replaceAll("(?ims)\\bfrom\\s+stdin\\b.*", ""))
                .replaceAll(line -> COPY_OF_QUERY.matcher(line.group().strip()).matches()
                        ? Matcher.quoteReplacement(line.group().strip().substring(1) + ";")
                        : "");
        try {
            return Parser.parseJdbcSql(sql, true, false, true, false, false).stream()
                    .map(statement -> statement.nativeSql)
                    .toList();
        } catch (SQLException e) {
            return List.of();
        }
    }
}
