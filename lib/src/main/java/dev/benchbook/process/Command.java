package dev.benchbook.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.benchbook.failure.Require;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.text.Units;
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
import org.apache.commons.lang3.ArrayUtils;

/** Internal. A program to run. No shell interprets its arguments, and it inherits only a few environment variables. */
public final class Command {
    public static final List<String> JAVA_OPTIONS =
            List.of("-XX:+UseSerialGC", "-XX:-UsePerfData", "--enable-native-access=ALL-UNNAMED");

    /** The property in which a kernel keeps its class path, before it adds a notebook's libraries to the JVM's. */
    public static final String OWN_CLASS_PATH = "benchbook.class.path";

    private static final List<String> INHERITED = List.of("PATH", "LD_LIBRARY_PATH", "SLURM_CONF", "SLURM_CONF_SERVER");

    /**
     * An argv prefix that waits for a line on stdin before it executes the program, so that nothing runs until the
     * owner has recorded the PID. If the owner dies first, the child exits.
     */
    private static final List<String> WAIT_FOR_OWNER = List.of("setsid", "sh", "-c", "read -r _ && exec \"$@\"", "sh");

    /** The exit status that timeout(1) uses. */
    private static final int TIMED_OUT = 124;

    private final List<String> argv = new ArrayList<>();
    private final ProcessBuilder builder =
            new ProcessBuilder().redirectErrorStream(true).directory(new File("/"));
    private Affinity affinity = Affinity.ANYWHERE;
    private byte[] input = {};
    private int signal = Libc.SIGKILL;
    private Duration timeout = Watchdog.STEP;

    /** A program's exit status, and its stdout and stderr merged. */
    public record Finished(int status, String output) {
        /** Returns the output if the exit status is 0. Otherwise throws an error that names the task. */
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

    /** The jar or directory that this class was loaded from. */
    public static Path locationOf(Class<?> type) {
        return Path.of(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }

    /** The class path that this JVM started with. */
    public static String ownClassPath() {
        return System.getProperty(OWN_CLASS_PATH, System.getProperty("java.class.path"));
    }

    /** This JVM's class path plus the location of {@code known}, which a launcher may have left out of it. */
    public static List<Path> classPath(Class<?> known) {
        return Stream.concat(
                        Stream.of(ownClassPath().split(File.pathSeparator))
                                .filter(entry -> !entry.isEmpty())
                                .map(Path::of),
                        Stream.of(locationOf(known)))
                .map(Path::toAbsolutePath)
                .distinct()
                .toList();
    }

    /** The argv that runs {@code main} with this JVM's java executable and class path. */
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

    /**
     * The options for the installation's class data sharing archive, if there is one. The JVM ignores an incompatible
     * archive.
     */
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

    public Command environment(Map<String, String> variables) {
        builder.environment().putAll(variables);
        return this;
    }

    /**
     * Sets environment variables for the program only, not for the shell and wrappers that are later prepended to its
     * argv.
     */
    public Command withVariables(Map<String, String> variables) {
        if (!variables.isEmpty()) {
            withPrefix(Stream.concat(
                            Stream.of("env", "--"),
                            variables.entrySet().stream()
                                    .map(variable -> variable.getKey() + "=" + variable.getValue()))
                    .toList());
        }
        return this;
    }

    /** Puts a program before it, which is to execute it. */
    public Command withPrefix(List<String> argvPrefix) {
        argv.addAll(0, argvPrefix);
        return this;
    }

    /** Passes this process's whole environment to the program. */
    public Command withOwnEnvironment() {
        builder.environment().putAll(System.getenv());
        return this;
    }

    public Command in(Path directory) {
        builder.directory(directory.toFile());
        return this;
    }

    /** Runs it as the account for servers, if this process is root. */
    public Command unprivileged() {
        Account.forServers()
                .ifPresent(account -> withPrefix(List.of(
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
        return reading(text.getBytes(UTF_8));
    }

    public Command reading(byte[] bytes) {
        input = bytes.clone();
        return this;
    }

    public Command logTo(Path file) {
        builder.redirectOutput(ProcessBuilder.Redirect.appendTo(file.toFile()));
        return this;
    }

    /** The signal that is sent first to terminate it, before SIGKILL. */
    public Command endedBy(int firstSignal) {
        signal = firstSignal;
        return this;
    }

    /** The timeout after which {@link #run} and {@link #attempt} kill it; {@link Watchdog#STEP} unless set. */
    public Command within(Duration time) {
        timeout = time;
        return this;
    }

    /** Starts it in a new session (setsid). */
    public ChildProcess start(ProcessOwner owner) {
        ChildProcess child = launchAndAdopt(owner);
        writeStdin(child.process(), ArrayUtils.insert(0, input, (byte) '\n'));
        return child;
    }

    /** Like {@link #start}, but leaves its standard input open for the caller to write to. */
    public ChildProcess startWithPipe(ProcessOwner owner) throws IOException {
        ChildProcess child = launchAndAdopt(owner);
        child.process().getOutputStream().write('\n');
        child.process().getOutputStream().flush();
        return child;
    }

    private ChildProcess launchAndAdopt(ProcessOwner owner) {
        Process process =
                launch(Stream.concat(WAIT_FOR_OWNER.stream(), argv.stream()).toList());
        Pid pid = Pid.of(process.pid()).orElseThrow();
        return new ChildProcess(process, pid, owner.adopt(pid, signal));
    }

    /** Runs it and waits for it to exit. */
    public Finished run(ProcessOwner owner) {
        try (ChildProcess child = start(owner);
                Watchdog watchdog = Watchdog.after(timeout, child::close)) {
            return withTimeoutStatus(watchdog, child.await(_ -> {}));
        }
    }

    private Finished withTimeoutStatus(Watchdog watchdog, Finished finished) {
        return !watchdog.fired()
                ? finished
                : new Finished(
                        TIMED_OUT,
                        finished.output() + "It did not end within " + Units.time(timeout) + ", and was killed.\n");
    }

    /** Runs a short-lived program, which needs no owner. Status 127 means that it could not be started. */
    public Finished attempt() {
        try {
            Process process = builder.command(argv).start();
            writeStdin(process, input);
            try (Watchdog watchdog = Watchdog.after(timeout, () -> {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.toHandle().destroyForcibly();
            })) {
                String output = new String(process.getInputStream().readAllBytes(), UTF_8);
                return withTimeoutStatus(
                        watchdog, new Finished(process.onExit().join().exitValue(), output));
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

    private static void writeStdin(Process process, byte[] bytes) {
        Thread.ofPlatform().daemon().start(() -> {
            try (OutputStream in = process.getOutputStream()) {
                in.write(bytes);
            } catch (IOException e) {
                // The process exited without reading all its input. Its exit status reports any failure.
            }
        });
    }
}
