package dev.benchbook.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.benchbook.failure.Require;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.workload.JmhSpec;
import dev.benchbook.process.Command;
import dev.benchbook.process.Watchdog;
import dev.benchbook.text.Json;
import dev.benchbook.text.Resources;
import dev.benchbook.text.Units;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Starts a worker on another machine, and first copies it there if that version is missing. */
final class RemoteWorker {
    private RemoteWorker() {}

    /** The {@code libraries} are a workload's, and are copied with the worker. The {@code inputs} are by hash, and each is copied if it is missing. */
    static Process start(Route.Login login, List<String> libraries, Map<String, Path> inputs, Consumer<String> progress)
            throws IOException, InterruptedException {
        SortedMap<String, Path> files = files(libraries);
        String version = version(files);
        List<String> printed = new ArrayList<>();
        for (int attempt = 0; attempt < 3; attempt++) {
            Process ssh = connect(login, version, inputs.keySet());
            String answer = awaitAnswer(ssh, printed);
            if (answer.equals("benchbook-ready")) {
                return ssh;
            }
            Require.that(
                    !answer.equals("benchbook-no-jdk"),
                    "The other machine has no JDK 25. In a checkout or an unpacked archive of Benchbook there, run: install/benchbook doctor");
            if (answer.equals("benchbook-send")) {
                send(files, ssh, Watchdog.STEP);
            } else if (answer.startsWith("benchbook-missing ")) {
                SortedMap<String, Path> missing = new TreeMap<>();
                inputs.forEach((hash, file) ->
                        missing.putAll(answer.contains(hash) ? Map.of(hash + "/file", file) : Map.of()));
                progress.accept("Sending "
                        + Units.size(missing.values().stream()
                                .mapToLong(file -> file.toFile().length())
                                .sum()) + " of files to the other machine");
                send(missing, ssh, Watchdog.BULK);
            } else {
                break;
            }
            awaitAnswer(ssh, printed);
        }
        throw new BenchbookException(
                "Cannot start a worker over SSH: "
                        + new Command.Finished(1, String.join("\n", printed).replace(login.host(), "HOST")).lastLines()
                        + "\nCheck that ssh reaches that host from a terminal without asking anything. It asks once about a new host's key.");
    }

    /** Leaves host key checking as the user configured it. Batch mode makes ssh fail instead of prompting. */
    private static Process connect(Route.Login login, String version, Set<String> inputs) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                "ssh", "-T", "-o", "BatchMode=yes", "-o", "RemoteCommand=none", "-o", "ServerAliveInterval=10"));
        if (login.config() != null) {
            command.addAll(List.of("-F", login.config()));
        }
        command.addAll(List.of("--", login.host(), "sh", "-s", "--", version, "inputs:" + String.join(":", inputs)));
        command.addAll(Command.JAVA_OPTIONS);
        command.addAll(WorkerMain.options());
        command.addAll(List.of(WorkerMain.class.getName(), "remote"));
        Process ssh = new ProcessBuilder(command).redirectErrorStream(true).start();
        try {
            ssh.getOutputStream()
                    .write(Resources.text(RemoteWorker.class, "remote.sh").getBytes(UTF_8));
            ssh.getOutputStream().flush();
        } catch (IOException e) {
            // ssh has already exited, and its output gives the reason.
        }
        return ssh;
    }

    /**
     * Returns remote.sh's next "benchbook-" line, or "" if the connection ends. Earlier lines, such as banners and
     * errors, are added to {@code printed}.
     */
    private static String awaitAnswer(Process ssh, List<String> printed) throws InterruptedException {
        FutureTask<String> answer = new FutureTask<>(() -> ssh.inputReader(UTF_8)
                .lines()
                .filter(line -> line.startsWith("benchbook-") || !printed.add(line))
                .findFirst()
                .orElse(""));
        Thread.ofPlatform().daemon().start(answer);
        try {
            return answer.get(Watchdog.STEP.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            return "";
        } catch (TimeoutException e) {
            ssh.destroy();
            throw new BenchbookException(
                    "The other machine did not answer within " + Units.time(Watchdog.STEP)
                            + ". Check that a login there runs no command that waits.",
                    e);
        } catch (InterruptedException e) {
            ssh.destroy();
            throw e;
        }
    }

    /** The class path, including the jars in each manifest's Class-Path. */
    private static List<Path> classPath() throws IOException {
        Set<Path> entries = new LinkedHashSet<>();
        for (Path entry : Command.classPath(RemoteWorker.class)) {
            entries.add(entry);
            if (Files.isRegularFile(entry)) {
                try (JarFile jar = new JarFile(entry.toFile())) {
                    String more = jar.getManifest() == null
                            ? ""
                            : requireNonNullElse(
                                    jar.getManifest().getMainAttributes().getValue("Class-Path"), "");
                    Stream.of(more.split(" "))
                            .filter(name -> !name.isEmpty())
                            .map(name -> Path.of(entry.toUri().resolve(name)))
                            .forEach(entries::add);
                }
            }
        }
        return entries.stream().filter(Files::exists).toList();
    }

    /** The files to send, keyed by their relative path on the remote machine. */
    private static SortedMap<String, Path> files(List<String> libraries) throws IOException {
        SortedMap<String, Path> files = new TreeMap<>();
        for (Path entry : classPath()) {
            add(entry, Files.isDirectory(entry) ? "classes" : String.valueOf(entry.getFileName()), files);
        }
        for (String library : libraries) {
            add(Path.of(library), JmhSpec.copyOf(library), files);
        }
        return files;
    }

    private static void add(Path entry, String name, SortedMap<String, Path> files) throws IOException {
        try (Stream<Path> all = Files.walk(entry)) {
            all.filter(Files::isRegularFile)
                    .forEach(file -> files.putIfAbsent(
                            Path.of(name).resolve(entry.relativize(file)).toString(), file));
        }
    }

    private static String version(SortedMap<String, Path> files) throws IOException {
        List<String> hashes = new ArrayList<>(files.keySet());
        for (Path file : files.values()) {
            hashes.add(Json.fingerprint(Files.readAllBytes(file)));
        }
        return Json.fingerprint(hashes);
    }

    /** On another thread, because a write to a pipe cannot be interrupted. */
    private static void send(SortedMap<String, Path> files, Process ssh, Duration limit) throws InterruptedException {
        FutureTask<Boolean> sending = new FutureTask<>(() -> {
            zip(files, ssh.getOutputStream());
            return true;
        });
        Thread.ofPlatform().daemon().start(sending);
        try {
            sending.get(limit.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException | TimeoutException e) {
            ssh.destroy();
            throw new BenchbookException(
                    "Cannot send the files to the other machine (" + requireNonNullElse(e.getCause(), e)
                            + "). Check the connection, and that its BENCHBOOK_HOME has room.",
                    e);
        } catch (InterruptedException e) {
            ssh.destroy();
            throw e;
        }
    }

    private static void zip(SortedMap<String, Path> files, OutputStream out) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(out)) {
            zip.setLevel(Deflater.NO_COMPRESSION);
            for (Map.Entry<String, Path> file : files.entrySet()) {
                zip.putNextEntry(new ZipEntry(file.getKey()));
                Files.copy(file.getValue(), zip);
            }
            zip.putNextEntry(new ZipEntry("whole"));
        }
    }
}
