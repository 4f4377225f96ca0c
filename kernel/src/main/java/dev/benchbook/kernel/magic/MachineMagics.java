package dev.benchbook.kernel.magic;

import dev.benchbook.display.Bundle;
import dev.benchbook.display.TableBuilder;
import dev.benchbook.display.TextTable;
import dev.benchbook.experiment.Doctor;
import dev.benchbook.failure.Require;
import dev.benchbook.host.Host;
import dev.benchbook.host.HugePagePool;
import dev.benchbook.host.Machine;
import dev.benchbook.kernel.shell.Shell;
import dev.benchbook.process.Libc;
import dev.benchbook.text.Units;
import dev.benchbook.treatment.HugePages;
import dev.benchbook.treatment.Reservation;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The magics that describe the machine and reserve huge pages. */
final class MachineMagics {
    private final Shell shell;
    private final Deque<Reservation> reservations = new ArrayDeque<>();

    MachineMagics(Shell shell) {
        this.shell = shell;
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
                        call -> shell.call(call.cell(), () -> hugePages(call.argument()))));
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
}
