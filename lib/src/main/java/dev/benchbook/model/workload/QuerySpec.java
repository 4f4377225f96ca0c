package dev.benchbook.model.workload;

import dev.benchbook.failure.Require;
import dev.benchbook.text.Spelling;
import java.lang.reflect.Member;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Internal. Statements that are timed one by one. A variant's has a single query, as the query is a factor of the design.
 *
 * @param before what runs before each execution of any query
 * @param parameters psql's variables
 */
public record QuerySpec(
        List<Query> queries,
        String before,
        DataSpec data,
        Map<String, String> parameters,
        boolean cold,
        boolean outputMayDiffer)
        implements WorkloadSpec {

    private static final int MOST_NAMED = 3;

    /** A psql script, and what runs before each execution of it alone. */
    public record Query(String name, String sql, String before) {
        public Query {
            Require.that(!name.isBlank(), "A query needs a name, such as Queries.of(\"q1\", sql).");
            Require.that(
                    !sql.replaceAll("--.*|;", "").isBlank(),
                    "The query " + name + " is empty. Give its SQL, or the Path of a file that holds it.");
            Require.that(
                    !sql.strip().matches("\\S+\\.sql"),
                    "A query is SQL. For a file, write Path.of(\"" + sql.strip() + "\").");
            Require.that(
                    (sql + before).indexOf(0) < 0,
                    "The query " + name + " has a NUL character, which SQL cannot hold. Take it out.");
        }
    }

    public QuerySpec {
        Require.that(
                queries.stream().map(Query::name).distinct().count() == queries.size(),
                "Two queries have the same name. Rename one.");
        parameters.forEach(
                (name, value) -> Require.that(
                        name.matches("[A-Za-z_]\\w*") && value.indexOf(0) < 0,
                        "\"" + name
                                + "\" cannot name a parameter, or its value has a NUL character. Use letters, digits and underscores."));
    }

    public List<String> names() {
        return queries.stream().map(Query::name).toList();
    }

    public QuerySpec withQueries(List<Query> others) {
        return new QuerySpec(others, before, data, parameters, cold, outputMayDiffer);
    }

    public QuerySpec withData(DataSpec other) {
        return new QuerySpec(queries, before, other, parameters, cold, outputMayDiffer);
    }

    public QuerySpec withParameter(String name, Object value) {
        if (name.equals("scale")) {
            Require.that(
                    value.toString().matches("\\d{1,9}"), value + " is not a value for scale. Give a whole number.");
            return withData(new DataSpec(data.setups(), Integer.parseInt(value.toString())));
        }
        Map<String, String> more = new TreeMap<>(parameters);
        more.put(name, value.toString());
        return new QuerySpec(queries, before, data, more, cold, outputMayDiffer);
    }

    /** Only a parameter that is set or used can be swept, so that a misspelt one is not measured for nothing. */
    @Override
    public QuerySpec swept(String name, Object value) {
        if (name.equals("cold")) {
            Require.that(value instanceof Boolean, value + " is not a value for cold. Give false or true.");
            return new QuerySpec(queries, before, data, parameters, (Boolean) value, outputMayDiffer);
        }
        Require.that(
                name.equals("scale")
                        || parameters.containsKey(name)
                        || DataSpec.uses(queries + "\n" + before + "\n" + data.setups(), name),
                "The queries have no parameter \"" + name + "\"." + Spelling.suggestion(name, parameters.keySet())
                        + " Write :" + name + " in the SQL, or set it with param if only a file uses it.");
        return withParameter(name, value);
    }

    @Override
    public Optional<Member> member() {
        return Optional.of(Member.QUERY);
    }

    @Override
    public String mainMetric() {
        return "time";
    }

    @Override
    public String describe() {
        return (queries.size() > MOST_NAMED
                        ? queries.size() + " queries"
                        : (queries.size() == 1 ? "the query " : "the queries ") + String.join(", ", names()))
                + " by psql" + (cold ? ", from cold caches" : "");
    }
}
