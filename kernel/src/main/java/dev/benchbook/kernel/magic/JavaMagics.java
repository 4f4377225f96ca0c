package dev.benchbook.kernel.magic;

import static java.time.Duration.ofSeconds;

import dev.benchbook.display.Bundle;
import dev.benchbook.display.Rendering;
import dev.benchbook.display.TextTable;
import dev.benchbook.failure.Require;
import dev.benchbook.kernel.shell.Shell;
import dev.benchbook.kernel.shell.evaluation.CellFailure;
import dev.benchbook.kernel.shell.evaluation.Variable;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.text.TextFiles;
import dev.benchbook.text.Units;
import dev.benchbook.workload.Jmh;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.Table;

/** The general-purpose magics, which do not involve PostgreSQL. */
final class JavaMagics {
    private static final int MAX_CHARACTERS = 80;
    private static final int MAX_LOAD_DEPTH = 20;
    private static final Pattern SOURCE_LINE = Pattern.compile("(?m)^line (\\d+):");

    private final Shell shell;
    private final Interpreter interpreter;
    private int loadDepth;

    JavaMagics(Shell shell, Interpreter interpreter) {
        this.shell = shell;
        this.interpreter = interpreter;
    }

    List<Magic> all() {
        return List.of(
                new Magic(
                        "!",
                        "COMMAND",
                        "Runs a shell command. Fails if the command does.",
                        call -> command(call, "sh", call.argument())),
                new Magic(
                        "%%bash",
                        "",
                        "Runs the cell as a bash script. Fails if the script does.",
                        call -> command(call, "bash", call.argument() + "\n" + call.body())),
                new Magic("%%time", "", "Runs the cell and says how long it took, compilation included.", this::time),
                new Magic(
                        "%pdoc",
                        "NAME", "Shows the documentation of a name, as Shift+Tab does.", call -> {
                            call.cell()
                                    .page(interpreter
                                            .inspect(
                                                    call.argument(),
                                                    call.argument().length())
                                            .orElseThrow(() -> new BenchbookException("Nothing is known of \""
                                                    + call.argument() + "\". Give a name such as Experiment.of.")));
                            return List.of();
                        }),
                new Magic(
                        "%%jmh",
                        "NAME",
                        "Compiles the cell as a JMH benchmark class, and keeps it as a workload in the variable NAME.",
                        this::jmh),
                new Magic("%vars", "", "Lists the variables.", this::variables),
                new Magic("%load", "FILE", "Runs a file of Java code as part of this cell.", this::load),
                new Magic(
                        "%help",
                        "",
                        "Lists the magics.",
                        _ -> TextTable.of(
                                        "",
                                        List.of("magic", "what it does"),
                                        interpreter.magics().stream()
                                                .filter(magic -> !magic.isAlias())
                                                .map(magic -> List.of(magic.usage(), magic.summary()))
                                                .toList())
                                .render()));
    }

    private List<Bundle> command(Magic.Call call, String program, String script) throws CellFailure {
        int status = shell.call(call.cell(), () -> {
            Process process = new ProcessBuilder(program, "-c", script).start();
            process.getOutputStream().close();
            List<Thread> copiers = List.of(
                    copy(process.getInputStream(), call.cell().out()),
                    copy(process.getErrorStream(), call.cell().err()));
            int exit = process.waitFor();
            for (Thread copier : copiers) {
                copier.join(ofSeconds(2)); // a command in the background keeps its streams open
            }
            return exit;
        });
        if (status != 0) {
            throw new CellFailure("CommandFailed", "The command ended with exit status " + status + ".");
        }
        return List.of();
    }

    private static Thread copy(InputStream from, OutputStream to) {
        return Thread.ofPlatform().daemon().start(() -> {
            try (from) {
                from.transferTo(to);
            } catch (IOException e) {
                // The command was interrupted.
            }
        });
    }

    private List<Bundle> time(Magic.Call call) throws CellFailure {
        long start = System.nanoTime();
        Duration cpuBefore = cpu();
        try {
            return interpreter.run(call.cell(), call.argument() + "\n" + call.body(), call.bodyLine() - 1);
        } finally {
            call.cell()
                    .print(
                            "stdout",
                            "Wall time: " + Units.time(Duration.ofNanos(System.nanoTime() - start)) + ", CPU time: "
                                    + Units.time(cpu().minus(cpuBefore)) + "\n");
        }
    }

    private static Duration cpu() {
        return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
    }

    private List<Bundle> jmh(Magic.Call call) throws CellFailure {
        Require.that(!call.argument().isEmpty(), "Name a variable for the benchmark, as in %%jmh reads.");
        MagicResult.requireName(call.argument());
        Jmh benchmark = shell.call(call.cell(), () -> {
            try {
                return Jmh.source(call.body());
            } catch (BenchbookException e) {
                throw new BenchbookException(
                        SOURCE_LINE
                                .matcher(String.valueOf(e.getMessage()))
                                .replaceAll(line ->
                                        "line " + (Integer.parseInt(line.group(1)) + call.bodyLine() - 1) + ":"),
                        e);
            }
        });
        MagicResult.assign(shell, call, call.argument(), Jmh.class, benchmark);
        return shell.call(call.cell(), () -> Rendering.of(benchmark));
    }

    private List<Bundle> variables(Magic.Call call) throws CellFailure {
        List<Variable> variables = shell.variables();
        return shell.call(
                call.cell(),
                () -> TextTable.of(
                                "",
                                List.of("name", "type", "value"),
                                variables.stream()
                                        .map(variable ->
                                                List.of(variable.name(), variable.type(), brief(variable.value())))
                                        .toList())
                        .render());
    }

    private static String brief(@Nullable Object value) {
        String text = value instanceof Table table
                ? table.shape()
                : Rendering.text(value).strip().lines().findFirst().orElse("");
        return text.length() > MAX_CHARACTERS ? text.substring(0, MAX_CHARACTERS) + "…" : text;
    }

    private List<Bundle> load(Magic.Call call) throws CellFailure {
        String code;
        try {
            code = TextFiles.read(PathArguments.path(call.argument()));
        } catch (IOException e) {
            throw new BenchbookException(
                    "Cannot read \"" + call.argument() + "\" (" + e.getClass().getSimpleName()
                            + "). Give a file of Java code; a relative path starts in the notebook's folder.",
                    e);
        }
        try {
            if (++loadDepth > MAX_LOAD_DEPTH) {
                throw new BenchbookException(call.argument() + " loads itself. Take the %load out of it.");
            }
            return interpreter.run(call.cell(), code.replaceFirst("(?m)^package [\\w.]+;", ""), 1);
        } catch (CellFailure e) {
            call.cell().print("stderr", "In " + call.argument() + ":\n");
            throw e;
        } finally {
            loadDepth--;
        }
    }
}
