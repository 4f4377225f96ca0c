package dev.benchbook.load.transactions;

import dev.benchbook.failure.Require;
import dev.benchbook.model.workload.DataSpec;
import dev.benchbook.model.workload.Transactions;
import dev.benchbook.model.workload.Transport;
import dev.benchbook.model.workload.WorkloadSpec;
import java.util.List;
import java.util.Map;

/** Internal. What {@code Pgbench} and {@code Jdbc} have in common: workloads made of scripts in pgbench's language. */
public final class Scripts {

    public static final String SELECT_ONLY = "select-only";
    public static final String SIMPLE_UPDATE = "simple-update";
    public static final String TPCB = "tpcb-like";

    private Scripts() {}

    public static Transactions builtIn(Transactions.Driver driver, String name) {
        return of(driver, List.of(Transactions.Script.builtIn(name)));
    }

    public static Transactions custom(Transactions.Driver driver, String text) {
        Require.that(!text.isBlank(), "The script is empty. Give its text, or the Path of a file that holds it.");
        Require.that(
                !text.strip().matches("\\S+\\.(sql|pgbench)"),
                "script takes the text of a script. For a file, write script(Path.of(\"" + text.strip() + "\")).");
        return of(driver, List.of(new Transactions.Script(Transactions.Script.CUSTOM, text.replace("\r\n", "\n"), 1)));
    }

    public static Transactions of(Transactions.Driver driver, List<Transactions.Script> scripts) {
        return new Transactions(
                driver,
                scripts,
                DataSpec.NONE,
                new Transactions.Clients(
                        1,
                        driver == Transactions.Driver.JDBC
                                ? Transactions.Protocol.PREPARED
                                : Transactions.Protocol.SIMPLE,
                        0,
                        1,
                        Transport.UNIX),
                Transactions.PgbenchOptions.NONE,
                Map.of(),
                null);
    }

    public static WorkloadSpec weighted(WorkloadSpec spec, int weight) {
        List<Transactions.Script> scripts = ((Transactions) spec).scripts();
        Require.that(
                scripts.size() == 1,
                "Only a single script has a weight. Give each part its weight before you mix them.");
        return spec.with(
                "scripts",
                List.of(new Transactions.Script(
                        scripts.getFirst().name(), scripts.getFirst().text(), weight)));
    }

    public static WorkloadSpec mix(List<WorkloadSpec> specs) {
        List<Transactions> parts = specs.stream().map(Transactions.class::cast).toList();
        Require.that(
                parts.stream().noneMatch(Transactions::isTpcc),
                "tpcc is a mix already, and cannot be part of another.");
        Require.that(
                parts.stream()
                                .map(part -> part.with("scripts", List.of()).with("setups", List.of()))
                                .distinct()
                                .count()
                        == 1,
                "The parts of a mix differ in scale, clients or the like. Set those on the mix itself.");
        return specs.getFirst()
                .with(
                        "scripts",
                        parts.stream().flatMap(part -> part.scripts().stream()).toList())
                .with(
                        "setups",
                        parts.stream()
                                .flatMap(part -> part.data().setups().stream())
                                .distinct()
                                .toList());
    }
}
