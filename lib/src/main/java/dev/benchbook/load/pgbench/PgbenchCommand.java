package dev.benchbook.load.pgbench;

import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.workload.Transactions;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.process.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** Internal. pgbench's command line for a workload, but for how long it is to run. */
public record PgbenchCommand(Transactions spec, Cluster cluster, Path program) {
    public Command with(int threads, int seed) {
        return cluster.client(program, spec.client().transport())
                .with(
                        "--no-vacuum",
                        "--scale=" + spec.data().scale(),
                        "--client=" + spec.client().count(),
                        "--jobs=" + threads,
                        "--protocol=" + spec.client().protocol(),
                        "--max-tries=" + spec.client().maxTries(),
                        "--random-seed=" + seed,
                        spec.client().paced()
                                ? List.of("--rate=" + spec.client().rate())
                                : List.of(),
                        spec.pgbench().reconnect() ? List.of("--connect") : List.of(),
                        spec.parameters().entrySet().stream()
                                .map(parameter -> "--define=" + parameter)
                                .toList(),
                        IntStream.range(0, spec.scripts().size())
                                .mapToObj(this::scriptOption)
                                .toList());
    }

    private String scriptOption(int number) {
        Transactions.Script script = spec.scripts().get(number);
        if (!script.isCustom()) {
            return "--builtin=" + script.name() + "@" + script.weight();
        }
        try {
            Files.writeString(cluster.folder().resolve("script" + number), script.text() + "\n");
        } catch (IOException e) {
            throw new BenchbookException("Could not write pgbench's script: " + e.getMessage(), e);
        }
        return "--file=script" + number + "@" + script.weight();
    }
}
