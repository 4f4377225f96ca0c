package dev.benchbook.workload;

import dev.benchbook.failure.Require;
import dev.benchbook.model.workload.DataSpec;
import dev.benchbook.model.workload.QuerySpec;
import dev.benchbook.text.Spelling;
import dev.benchbook.text.TextFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.filefilter.HiddenFileFilter;
import org.apache.commons.lang3.StringUtils;

/**
 * Named SQL statements, each timed by itself through psql. The headline is {@code time}, in seconds. The query is a factor:
 * {@code compare("B, query=q1")} is about one, and {@code compare("B")} is the geometric mean over all. Plans and answers are compared too.
 */
public final class Queries extends Workload {
    private final QuerySpec suite;

    private Queries(QuerySpec suite) {
        super(suite);
        this.suite = suite;
    }

    /** A first query. It may be several statements, and use psql's variables and {@code \copy}. */
    public static Queries of(String name, String sql) {
        return new Queries(
                new QuerySpec(List.of(new QuerySpec.Query(name, sql, "")), "", DataSpec.NONE, Map.of(), false, false));
    }

    /** A first query, read from a file now. */
    public static Queries of(String name, Path file) {
        return of(name, TextFiles.readNamed(file));
    }

    /** Each .sql file in this folder or below it, read now, as a query that is named by its path there. One that is then given to {@link #setup(Path)} is no query. */
    public static Queries in(Path folder) {
        Require.that(Files.isDirectory(folder), "There is no folder " + folder + ". Name one that holds .sql files.");
        List<QuerySpec.Query> queries =
                FileUtils.listFiles(folder.toFile(), HiddenFileFilter.VISIBLE, HiddenFileFilter.VISIBLE).stream()
                        .map(file -> folder.relativize(file.toPath()).toString())
                        .filter(file -> file.matches("(?is).*\\.sql"))
                        .sorted(Comparator.comparing(Queries::inCountingOrder))
                        .map(file -> new QuerySpec.Query(stem(file), TextFiles.readNamed(folder.resolve(file)), ""))
                        .toList();
        Require.that(
                !queries.isEmpty(), folder + " holds no .sql file. Name the folder that has the queries themselves.");
        return new Queries(new QuerySpec(queries, "", DataSpec.NONE, Map.of(), false, false));
    }

    private static String stem(String file) {
        return StringUtils.substringBeforeLast(file, ".");
    }

    /** So that q2 comes before q10. */
    private static String inCountingOrder(String name) {
        return Pattern.compile("\\d+").matcher(name).replaceAll(digits -> StringUtils.leftPad(digits.group(), 20, '0'));
    }

    /** Only the queries in whose name this regular expression is found. */
    public Queries filter(String pattern) {
        Pattern wanted = Require.pattern(pattern, "The filter");
        return only(query -> wanted.matcher(query.name()).find(), "No query matches " + pattern);
    }

    private Queries only(Predicate<QuerySpec.Query> wanted, String ifNone) {
        List<QuerySpec.Query> left = suite.queries().stream().filter(wanted).toList();
        Require.that(!left.isEmpty(), ifNone + ". There are: " + String.join(", ", suite.names()) + ".");
        return new Queries(suite.withQueries(left));
    }

    /** One more query. */
    public Queries and(String name, String sql) {
        return new Queries(
                suite.withQueries(Stream.concat(suite.queries().stream(), Stream.of(new QuerySpec.Query(name, sql, "")))
                        .toList()));
    }

    /** One more query, read from a file now. */
    public Queries and(String name, Path file) {
        return and(name, TextFiles.readNamed(file));
    }

    /** SQL that psql runs once, when the dataset is built. pgbench's tables are made first if it or a query names one. */
    public Queries setup(String sql) {
        return new Queries(suite.withData(suite.data().withSql(sql)));
    }

    /** A psql script or a dump of pg_dump, in any format, that the dataset is built from. Set-ups run in the order of the calls, but dumps first. */
    public Queries setup(Path file) {
        return new Queries(suite.withData(suite.data().withFile(file)))
                .only(
                        query -> !(file.toString().matches("(?is).*\\.sql")
                                && ("/" + stem(file.toString())).endsWith("/" + query.name())
                                && query.sql().equals(TextFiles.readNamed(file))),
                        "The set-up is the only query");
    }

    /** The value of {@code :scale}, and the scale of pgbench's tables. 1 unless set. */
    public Queries scale(int scale) {
        return param("scale", scale);
    }

    /** The value of a psql variable, which SQL uses as {@code :name} or, quoted, as {@code :'name'}. {@code sweep(name, ...)} varies it. */
    public Queries param(String name, Object value) {
        return new Queries(suite.withParameter(name, value));
    }

    /** SQL that runs untimed, in the same session, before each execution of every query. Autovacuum is then off unless it is set. */
    public Queries before(String sql) {
        Require.that(
                suite.before().isEmpty(),
                "The queries have a before(sql) already, which runs before each of them. For one query, write before(name, sql).");
        return new Queries(new QuerySpec(
                suite.queries(), sql, suite.data(), suite.parameters(), suite.cold(), suite.outputMayDiffer()));
    }

    /** SQL that runs untimed before each execution of this query alone, after any {@link #before(String)}. */
    public Queries before(String name, String sql) {
        Require.that(
                suite.names().contains(name),
                "There is no query \"" + name + "\"." + Spelling.suggestion(name, suite.names()) + " Add it first.");
        return new Queries(suite.withQueries(suite.queries().stream()
                .map(query -> query.name().equals(name) ? new QuerySpec.Query(name, query.sql(), sql) : query)
                .toList()));
    }

    /** Each trial has one execution, with the data neither in shared buffers nor in the page cache. It needs no root. */
    public Queries cold() {
        return new Queries(suite.swept("cold", true));
    }

    /** Says that the variants need not give the same answer. Otherwise a difference is said with the verdict. */
    public Queries outputMayDiffer() {
        return new Queries(
                new QuerySpec(suite.queries(), suite.before(), suite.data(), suite.parameters(), suite.cold(), true));
    }
}
