package dev.benchbook.system.service;

import dev.benchbook.host.Directories;
import dev.benchbook.host.Host;
import dev.benchbook.host.Journal;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.text.Units;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Where one start of a service listens and keeps its files. No other account can reach the socket or the directory. */
record Address(int port, Path socket, Path directory, List<Journal.Scratch> scratch) implements AutoCloseable {
    static Address fresh(Journal journal) {
        List<Journal.Scratch> scratch =
                List.of(journal.scratch(Directories.scratch()), journal.scratch(Directories.sockets()));
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return new Address(
                    free.getLocalPort(),
                    privateIn(scratch.getLast()).resolve("socket"),
                    privateIn(scratch.getFirst()),
                    scratch);
        } catch (IOException e) {
            scratch.forEach(Journal.Scratch::close);
            throw new BenchbookException(
                    "Cannot give the service a port and a directory (" + e + "). Make room in " + Directories.scratch()
                            + ".",
                    e);
        }
    }

    private static Path privateIn(Journal.Scratch scratch) throws IOException {
        return Files.createDirectory(
                scratch.path().resolve("service"),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    Map<String, String> parameters() {
        return Map.of(
                ServiceSpec.PORT,
                Integer.toString(port),
                ServiceSpec.SOCKET,
                socket.toString(),
                ServiceSpec.DIRECTORY,
                directory.toString());
    }

    /** The other ends of the TCP connections to its port. Linux lists one for a minute after it has been closed. */
    Set<String> peers(Host host) {
        String own = Units.format(":%04X", port);
        return Stream.of("tcp", "tcp6")
                .flatMap(table -> host.read("/proc/net/" + table).orElse("").lines())
                .map(line -> line.strip().split(" +"))
                .filter(fields -> fields[1].endsWith(own) || fields[2].endsWith(own))
                .map(fields -> fields[1].endsWith(own) ? fields[2] : fields[1])
                .collect(Collectors.toSet());
    }

    @Override
    public void close() {
        scratch.forEach(Journal.Scratch::close);
    }
}
