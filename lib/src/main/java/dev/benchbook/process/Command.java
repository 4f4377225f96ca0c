package dev.benchbook.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Require;
import dev.benchbook.model.Units;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Internal. A program to run. No shell interprets its arguments, and it sees next to nothing of this process's environment. */
public final class Command {
    public static final List<String> JAVA_OPTIONS =
            List.of("-XX:+UseSerialGC", "-XX:-UsePerfData", "--enable-native-access=ALL-UNNAMED");

    private static final List<String> INHERITED = List.of("PATH", "LD_LIBRARY_PATH", "SLURM_CONF", "SLURM_CONF_SERVER");

    /** The child waits for a line, so that it does nothing before its owner knows of it. If the owner dies first, it ends. */
    private static final List<String> GATE = List.of("setsid", "sh", "-c", "read -r _ && exec \"$@\"", "sh");

    /** The exit status that timeout(1) uses. */
    private static final int TIMED_OUT = 124;

    private final List<String> argv = new ArrayList<>();
    private final ProcessBuilder builder =
            new ProcessBuilder().redirectErrorStream(true).directory(new File("/"));
    private Affinity affinity = Affinity.ANYWHERE;
    private String input = "";
    private int signal = Libc.SIGKILL;
    private Duration limit = Watchdog.STEP;

    /** A program's exit status, and its output and errors together. */
    public record Finished(int status, String output) {
        /** The output of a program that succeeded. Otherwise an error that says what could not be done. */
        public String orFail(String task) {
            Require.that(status == 0, "Could not " + task + " (exit status " + status + "):\n" + lastLines());
            return output;
        }

        public String lastLines() {
            List<String> lines = output.strip().lines().toList();
            return String.join("\n", lines.subList(Math.max(0, lines.size() - 12), lines.size()));
        }
    }

    private Command() {
        builder.environment().keySet().retainAll(INHERITED);
        builder.environment().put("LC_ALL", "C");
    }

    public static Command of(Object... argv) {
        return new Command().with(argv);
    }

    /** The class path of this JVM, and the place that a class came from, which a launcher may have left out of it. */
    public static List<Path> classPath(Class<?> known) {
        return Stream.concat(
                        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                                .filter(entry -> !entry.isEmpty())
                                .map(Path::of),
                        Stream.of(Path.of(URI.create(known.getProtectionDomain()
                                .getCodeSource()
                                .getLocation()
                                .toString()))))
                .map(Path::toAbsolutePath)
                .distinct()
                .toList();
    }

    /** A JVM like this one, with the same class path. */
    public static List<String> java(Class<?> main, String... options) {
        return Stream.of(
                        List.of(
                                Path.of(System.getProperty("java.home"), "bin", "java")
                                        .toString(),
                                "-cp",
                                classPath(main).stream().map(Path::toString).collect(joining(File.pathSeparator))),
                        JAVA_OPTIONS,
                        classArchive(main),
                        List.of(options),
                        List.of(main.getName()))
                .flatMap(List::stream)
                .toList();
    }

    /** An installation has an archive of the classes that a worker starts with. The JVM passes over one that does not fit. */
    private static List<String> classArchive(Class<?> main) {
        Path archive = classPath(main).getLast().resolveSibling("worker.jsa");
        return Files.exists(archive)
                ? List.of("-XX:SharedArchiveFile=" + archive, "-XX:+VerifySharedSpaces", "-Xlog:disable")
                : List.of();
    }

    /** Adds arguments; a list adds its elements. */
    public Command with(Object... more) {
        for (Object argument : more) {
            (argument instanceof List<?> several ? several : List.of(argument))
                    .forEach(each -> argv.add(String.valueOf(each)));
        }
        return this;
    }

    public Command environment(String name, String value) {
        builder.environment().put(name, value);
        return this;
    }

    /** Gives variables to the program alone, and not to the shell and the tools that are put before it later. */
    public Command withVariables(Map<String, String> variables) {
        if (!variables.isEmpty()) {
            argv.addAll(
                    0,
                    Stream.concat(
                                    Stream.of("env", "--"),
                                    variables.entrySet().stream()
                                            .map(variable -> variable.getKey() + "=" + variable.getValue()))
                            .toList());
        }
        return this;
    }

    /** Gives it all of this process's environment after all. */
    public Command withOwnEnvironment() {
        builder.environment().putAll(System.getenv());
        return this;
    }

    public Command in(Path folder) {
        builder.directory(folder.toFile());
        return this;
    }

    /** Runs it as the account for servers, if this process is root. */
    public Command unprivileged() {
        Account.forServers()
                .ifPresent(account -> argv.addAll(
                        0,
                        List.of(
                                "setpriv",
                                "--reuid=" + account.user(),
                                "--regid=" + account.group(),
                                "--clear-groups",
                                "--no-new-privs",
                                "--")));
        return this;
    }

    public Command withAffinity(Affinity where) {
        affinity = where;
        return this;
    }

    public Command reading(String text) {
        input = text;
        return this;
    }

    public Command logTo(Path file) {
        builder.redirectOutput(ProcessBuilder.Redirect.appendTo(file.toFile()));
        return this;
    }

    /** The signal that asks it to end, before it is killed. */
    public Command endedBy(int firstSignal) {
        signal = firstSignal;
        return this;
    }

    /** The time after which {@link #run} and {@link #attempt} kill it; {@link Watchdog#STEP} unless set. */
    public Command within(Duration time) {
        limit = time;
        return this;
    }

    /** Starts it in a process session of its own. */
    public ChildProcess start(ProcessOwner owner) {
        ChildProcess child = adopted(owner);
        feed(child.process(), "\n" + input);
        return child;
    }

    /** Like {@link #start}, but leaves its standard input open for the caller to write to. */
    public ChildProcess startWithPipe(ProcessOwner owner) throws IOException {
        ChildProcess child = adopted(owner);
        child.process().getOutputStream().write('\n');
        return child;
    }

    private ChildProcess adopted(ProcessOwner owner) {
        Process process = launch(Stream.concat(GATE.stream(), argv.stream()).toList());
        Pid pid = Pid.of(process.pid()).orElseThrow();
        return new ChildProcess(process, pid, owner.adopt(pid, signal));
    }

    /** Runs it to its end. */
    public Finished run(ProcessOwner owner) {
        try (ChildProcess child = start(owner);
                Watchdog watchdog = Watchdog.after(limit, child::close)) {
            return noting(watchdog, child.await(_ -> {}));
        }
    }

    private Finished noting(Watchdog watchdog, Finished finished) {
        return !watchdog.fired()
                ? finished
                : new Finished(
                        TIMED_OUT,
                        finished.output() + "It did not end within " + Units.time(limit) + ", and was killed.\n");
    }

    /** Runs a program that ends by itself at once, and so needs no owner. Status 127 means that there is none. */
    public Finished attempt() {
        try {
            Process process = builder.command(argv).start();
            feed(process, input);
            try (Watchdog watchdog = Watchdog.after(limit, () -> {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.toHandle().destroyForcibly();
            })) {
                String output = new String(process.getInputStream().readAllBytes(), UTF_8);
                return noting(watchdog, new Finished(process.onExit().join().exitValue(), output));
            }
        } catch (IOException e) {
            return new Finished(127, String.valueOf(e.getMessage()));
        }
    }

    private Process launch(List<String> all) {
        try {
            return affinity.start(builder.command(all));
        } catch (IOException e) {
            throw new BenchbookException(
                    "Cannot start a program (" + e.getMessage() + "). Benchbook needs util-linux.", e);
        }
    }

    private static void feed(Process process, String text) {
        Thread.ofPlatform().daemon().start(() -> {
            try (OutputStream in = process.getOutputStream()) {
                in.write(text.getBytes(UTF_8));
            } catch (IOException e) {
                // It has ended without reading everything, and its exit status tells the rest.
            }
        });
    }
}
