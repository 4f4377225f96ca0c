package dev.benchbook.kernel.magic;

import dev.benchbook.kernel.shell.Shell;
import dev.benchbook.kernel.shell.evaluation.CellFailure;
import dev.benchbook.model.BenchbookException;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import tech.tablesaw.api.Table;

/** The options that {@code %%sql} and {@code %%pgbench} share. */
class ServerOptions {
    @Option(names = "--into")
    private @Nullable String into;

    @Option(names = "--on")
    private @Nullable String on;

    static <T extends ServerOptions> T parse(T options, Magic.Call call) {
        try {
            new CommandLine(options)
                    .setExpandAtFiles(false)
                    .setOverwrittenOptionsAllowed(true)
                    .parseArgs(call.words().toArray(String[]::new));
        } catch (CommandLine.ParameterException e) {
            throw new BenchbookException(e.getMessage() + ". %help shows the options.", e);
        }
        Optional.ofNullable(((ServerOptions) options).into).ifPresent(MagicResult::requireName);
        return options;
    }

    /** The value of the variable that {@code --on} names. */
    <T> Optional<T> on(Shell shell, Class<T> type) {
        return Optional.ofNullable(on)
                .map(name -> shell.variables().stream()
                        .filter(variable -> variable.name().equals(name))
                        .flatMap(variable -> Stream.ofNullable(variable.value()))
                        .filter(type::isInstance)
                        .map(type::cast)
                        .findFirst()
                        .orElseThrow(() -> new BenchbookException("There is no variable " + name + " that holds a "
                                + type.getSimpleName() + ". %vars lists the variables.")));
    }

    /** Declares the variable that {@code --into} names, if it was given. */
    void assign(Shell shell, Magic.Call call, Callable<Table> table) throws CellFailure {
        String name = into;
        if (name != null) {
            MagicResult.assign(shell, call, name, Table.class, shell.call(call.cell(), table));
        }
    }
}
