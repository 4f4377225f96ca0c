package dev.benchbook.load.script;

import static java.util.Objects.requireNonNull;

import dev.benchbook.load.sql.TransactionRunner;
import dev.benchbook.model.workload.Transactions;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/** Internal. Runs scripts, chosen at random by their weights. As in pgbench, variables last from one script to the next. */
public final class ScriptRunner implements TransactionRunner {
    private final Connection connection;
    private final List<List<Action>> scripts = new ArrayList<>();
    private final int[] weights;
    private final int totalWeight;
    private final Map<String, Number> variables = new HashMap<>();

    private interface Action {
        void run(RandomGenerator random) throws SQLException;
    }

    public static ScriptRunner prepare(Connection connection, Transactions spec, int client) throws SQLException {
        ScriptRunner runner = new ScriptRunner(connection, spec, client);
        runner.prepareScripts(spec);
        return runner;
    }

    private ScriptRunner(Connection connection, Transactions spec, int client) {
        this.connection = connection;
        weights = spec.scripts().stream().mapToInt(Transactions.Script::weight).toArray();
        totalWeight = Arrays.stream(weights).sum();
        variables.put("scale", (long) spec.data().scale());
        variables.put("client_id", (long) client);
        spec.parameters()
                .forEach((name, value) -> variables.put(
                        name, value.contains(".") ? (Number) Double.valueOf(value) : Long.valueOf(value)));
    }

    private void prepareScripts(Transactions spec) throws SQLException {
        for (Transactions.Script script : spec.scripts()) {
            List<Action> actions = new ArrayList<>();
            for (Script.Step step :
                    Script.parse(script.text(), spec.parameters().keySet()).steps()) {
                actions.add(
                        switch (step) {
                            case Script.Assignment(String name, Expression value) ->
                                random -> variables.put(name, value.value(variables, random));
                            case Script.Query query ->
                                spec.client().protocol() == Transactions.Protocol.SIMPLE
                                        ? asText(query)
                                        : withParameters(query);
                        });
            }
            scripts.add(actions);
        }
    }

    /** Substitutes variables into the SQL text. A name that is not a variable is left unchanged. */
    private Action asText(Script.Query query) throws SQLException {
        Statement statement = connection.createStatement();
        statement.setEscapeProcessing(false);
        return _ -> {
            StringBuilder sql = new StringBuilder();
            for (int i = 0; i < query.variables().size(); i++) {
                String name = query.variables().get(i);
                Number value = variables.get(name);
                sql.append(query.texts().get(i)).append(value == null ? ":" + name : Expression.text(value));
            }
            statement.execute(sql.append(query.texts().getLast()).toString());
        };
    }

    private Action withParameters(Script.Query query) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(query.withMarks());
        String[] names = query.variables().toArray(String[]::new);
        return _ -> {
            for (int i = 0; i < names.length; i++) {
                statement.setString(i + 1, Expression.text(requireNonNull(variables.get(names[i]))));
            }
            statement.execute();
        };
    }

    public static boolean inTransaction(Connection connection) {
        return ((BaseConnection) connection).getTransactionState() != TransactionState.IDLE;
    }

    @Override
    public boolean transact(RandomGenerator random) throws SQLException {
        int chosen = 0;
        for (int roll = random.nextInt(totalWeight); roll >= weights[chosen]; chosen++) {
            roll -= weights[chosen];
        }
        for (Action action : scripts.get(chosen)) {
            action.run(random);
        }
        if (inTransaction(connection)) {
            throw new SQLException("The script ends inside a transaction. End that with COMMIT or ROLLBACK.");
        }
        return true;
    }
}
