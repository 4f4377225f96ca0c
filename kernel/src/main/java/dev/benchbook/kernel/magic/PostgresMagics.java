package dev.benchbook.kernel.magic;

import static java.time.Duration.ofSeconds;

import dev.benchbook.analysis.Results;
import dev.benchbook.display.Bundle;
import dev.benchbook.display.Rendering;
import dev.benchbook.display.TableBuilder;
import dev.benchbook.display.TextTable;
import dev.benchbook.experiment.Doctor;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.host.Host;
import dev.benchbook.host.HugePagePool;
import dev.benchbook.host.Machine;
import dev.benchbook.kernel.shell.CellFailure;
import dev.benchbook.kernel.shell.Shell;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Require;
import dev.benchbook.model.Units;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.postgres.Server;
import dev.benchbook.process.Libc;
import dev.benchbook.treatment.HugePages;
import dev.benchbook.treatment.Reservation;
import dev.benchbook.workload.Pgbench;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import tech.tablesaw.api.Table;

/** The magics for the machine and for PostgreSQL. Each is shorthand for calls to the library. */
final class PostgresMagics {
    private final Shell shell;
    private final Deque<Reservation> reservations = new ArrayDeque<>();
    private @Nullable Server server;

    PostgresMagics(Shell shell) {
        this.shell = shell;
    }

    private static class Common {
        @Option(names = "--into")
        @Nullable
        String into;

        @Option(names = "--on")
        @Nullable
        String on;
    }

    private static final class Bench extends Common {
        @Option(names = {"-c", "--client"})
        int clients = 1;

        @Option(names = {"-j", "--jobs"})
        int threads;

        @Option(names = {"-s", "--scale"})
        int scale = 1;

        @Option(names = {"-T", "--time"})
        int seconds = 5;

        @Option(names = {"-M", "--protocol"})
        String protocol = "simple";

        @Option(names = {"-S", "--select-only"})
        boolean selectOnly;

        @Option(names = "--rounds")
        int rounds = 5;
    }

    List<Magic> all() {
        return List.of(
                new Magic(
                        "%machine",
                        "",
                        "Describes this machine, and what can run on it.",
                        call -> shell.call(
                                call.cell(),
                                () -> Stream.concat(
                                                Machine.local().render().stream(), Doctor.examine().render().stream())
                                        .toList())),
                new Magic(
                        "%hugepages",
                        "[SIZE PAGES | release]",
                        "Shows the pools; or keeps pages free until they are released or the kernel ends.",
                        call -> shell.call(call.cell(), () -> hugePages(call.argument()))),
                new Magic(
                        "%%sql",
                        "[--into NAME] [--on SERVER]",
                        "Runs the cell as SQL, on a Server variable or on a throw-away server that the kernel keeps.",
                        this::sql),
                new Magic(
                        "%%pgbench",
                        "[--into NAME] [--on POSTGRES] [-S] [-c N] [-j N] [-s N] [-T SECONDS] [-M PROTOCOL] [--rounds N]",
                        "Runs the cell as a pgbench script, on a fresh server each round. An empty cell runs TPC-B, or with -S select-only.",
                        this::pgbench));
    }

    private List<Bundle> hugePages(String argument) {
        Libc.requireLinux();
        Matcher request = Pattern.compile("(\\d+ ?[A-Za-z]+) +(\\d{1,12})").matcher(argument);
        if (request.matches()) {
            reservations.push(HugePages.reserve(request.group(1), Long.parseLong(request.group(2))));
        } else if (argument.equals("release")) {
            while (!reservations.isEmpty()) {
                reservations.pop().release();
            }
        } else {
            Require.that(
                    argument.isEmpty(), "Write %hugepages alone, or like %hugepages 2MB 100, or %hugepages release.");
        }
        return TextTable.of(TableBuilder.of(
                                "Huge page pools",
                                HugePagePool.sizes(Host.LOCAL).stream()
                                        .map(size -> new HugePagePool(Host.LOCAL, size, null))
                                        .toList())
                        .text("size", pool -> Units.size(pool.pageSize()))
                        .count("pages", HugePagePool::size)
                        .count("usable", HugePagePool::usable)
                        .table())
                .render();
    }

    private List<Bundle> sql(Magic.Call call) throws CellFailure {
        Common options = parse(new Common(), call);
        Server chosen = options.on == null ? null : variable(options.on, Server.class);
        Table table = shell.call(call.cell(), () -> (chosen != null ? chosen : ownServer()).query(call.body()));
        assignInto(call, options, table);
        return table.columnCount() == 0 ? List.of() : Rendering.of(table);
    }

    private Server ownServer() {
        if (server == null || !server.isRunning()) {
            if (server != null) {
                server.close();
            }
            server = Postgres.find().start();
        }
        return server;
    }

    private List<Bundle> pgbench(Magic.Call call) throws CellFailure {
        Bench options = parse(new Bench(), call);
        Require.that(
                !options.selectOnly || call.body().isBlank(),
                "-S chooses a built-in script, and the cell has one too. Keep one.");
        Postgres postgres = options.on == null ? Postgres.find() : variable(options.on, Postgres.class);
        Results results = shell.call(
                call.cell(),
                () -> Experiment.of("pgbench", postgres)
                        .workload((options.selectOnly
                                        ? Pgbench.selectOnly()
                                        : call.body().isBlank() ? Pgbench.tpcb() : Pgbench.script(call.body()))
                                .scale(options.scale)
                                .clients(options.clients)
                                .threads(options.threads)
                                .protocol(options.protocol))
                        .baseline("pgbench")
                        .warmup(ofSeconds(1))
                        .measure(ofSeconds(options.seconds))
                        .rounds(options.rounds)
                        .run());
        assignInto(call, options, results.table());
        return shell.call(call.cell(), results::render);
    }

    private static <T extends Common> T parse(T options, Magic.Call call) {
        try {
            new CommandLine(options)
                    .setExpandAtFiles(false)
                    .parseArgs(
                            call.argument().isEmpty()
                                    ? new String[0]
                                    : call.argument().split("\\s+"));
        } catch (CommandLine.ParameterException e) {
            throw new BenchbookException(e.getMessage() + ". %help shows the options.", e);
        }
        if (options.into != null) {
            MagicResult.requireName(options.into);
        }
        return options;
    }

    private <T> T variable(String name, Class<T> type) {
        return shell.variables().stream()
                .filter(variable -> variable.name().equals(name))
                .flatMap(variable -> Stream.ofNullable(variable.value()))
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst()
                .orElseThrow(() -> new BenchbookException("There is no variable " + name + " that holds a "
                        + type.getSimpleName() + ". %vars lists the variables."));
    }

    private void assignInto(Magic.Call call, Common options, Table table) throws CellFailure {
        if (options.into != null) {
            MagicResult.assign(shell, call, options.into, Table.class, table);
        }
    }
}
