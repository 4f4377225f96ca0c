package dev.benchbook.kernel.magic;

import static java.time.Duration.ofSeconds;

import dev.benchbook.analysis.Results;
import dev.benchbook.display.Bundle;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.kernel.shell.Shell;
import dev.benchbook.kernel.shell.evaluation.CellFailure;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.workload.Pgbench;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** {@code %%pgbench}, which takes pgbench's options as people post them. */
final class PgbenchMagic {
    private static final int DEFAULT_SECONDS = 5;

    private final Shell shell;

    PgbenchMagic(Shell shell) {
        this.shell = shell;
    }

    private static final class Options extends ServerOptions {
        @CommandLine.Mixin
        PgbenchOptions pgbench = new PgbenchOptions();

        @Option(names = {"--rounds"})
        int rounds = 5;
    }

    Magic magic() {
        return new Magic(
                "%%pgbench",
                "[--into NAME] [--on POSTGRES] [--rounds N] [OPTIONS]",
                "Runs the cell as a pgbench script, on a fresh server each round. An empty cell runs TPC-B. It takes pgbench's"
                        + " -b -c -C -D -f -F -j -M -n -N -R -s -S -t -T, --max-tries, --partitions and --partition-method.",
                this::run);
    }

    private List<Bundle> run(Magic.Call call) throws CellFailure {
        Options options = ServerOptions.parse(new Options(), call);
        Pgbench workload = options.pgbench.workload(call.body());
        Postgres postgres = options.on(shell, Postgres.class).orElseGet(Postgres::find);
        options.pgbench.unused().forEach(note -> call.cell().print("stderr", note + "\n"));
        Results results = shell.call(
                call.cell(),
                () -> Experiment.of("pgbench", postgres)
                        .workload(workload)
                        .baseline("pgbench")
                        .warmup(ofSeconds(1))
                        .measure(options.pgbench.time().orElse(ofSeconds(DEFAULT_SECONDS)))
                        .rounds(options.rounds)
                        .run());
        options.assign(shell, call, results::table);
        return shell.call(call.cell(), results::render);
    }
}
