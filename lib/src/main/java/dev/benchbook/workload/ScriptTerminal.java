package dev.benchbook.workload;

import dev.benchbook.model.WorkloadSpec;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;

/** Runs scripts, chosen at random by their weights. */
final class ScriptTerminal implements Terminal {
    private final Action[][] scripts;
    private final int[] weights;
    private final int totalWeight;
    private final Number[] variables;
    private final long scale;
    private final long client;

    private interface Action {
        void run(RandomGenerator random) throws SQLException;
    }

    ScriptTerminal(Connection connection, WorkloadSpec.Transactions spec, int client) throws SQLException {
        List<Script> parsed = spec.scripts().stream()
                .map(script -> Script.parse(script.text()))
                .toList();
        weights = spec.scripts().stream()
                .mapToInt(WorkloadSpec.Transactions.Script::weight)
                .toArray();
        totalWeight = Arrays.stream(weights).sum();
        variables = new Number[parsed.stream().mapToInt(Script::variables).max().orElseThrow()];
        scale = spec.scale();
        this.client = client;
        scripts = new Action[parsed.size()][];
        for (int i = 0; i < scripts.length; i++) {
            List<Action> actions = new ArrayList<>();
            for (Script.Step step : parsed.get(i).steps()) {
                actions.add(prepare(connection, step));
            }
            scripts[i] = actions.toArray(Action[]::new);
        }
    }

    private Action prepare(Connection connection, Script.Step step) throws SQLException {
        return switch (step) {
            case Script.Assignment(int slot, Expression value) ->
                random -> variables[slot] = value.value(variables, random);
            case Script.Query query -> {
                PreparedStatement statement = connection.prepareStatement(query.sql());
                int[] slots = query.slots().stream().mapToInt(Integer::intValue).toArray();
                yield _ -> {
                    for (int i = 0; i < slots.length; i++) {
                        statement.setString(i + 1, variables[slots[i]].toString()); // untyped text, as pgbench sends it
                    }
                    statement.execute();
                };
            }
        };
    }

    @Override
    public boolean transact(RandomGenerator random) throws SQLException {
        int chosen = 0;
        for (int ticket = random.nextInt(totalWeight); ticket >= weights[chosen]; chosen++) {
            ticket -= weights[chosen];
        }
        variables[0] = scale;
        variables[1] = client;
        for (Action action : scripts[chosen]) {
            action.run(random);
        }
        return true;
    }
}
