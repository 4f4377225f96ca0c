package dev.benchbook.kernel.transport;

import static java.time.Duration.ofMillis;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

/**
 * Echoes Jupyter's heartbeat pings on a plain socket. An idle kernel does nothing but answer one ping a second, and
 * doing so through JeroMQ's selector would keep the JIT compiler busy. After the ZMTP 3.0 handshake, the reply is a
 * copy of the bytes received.
 */
final class Heartbeat {
    private static final int GREETING_BYTES = 64;
    private static final int LONG_SIZE_FLAG = 2;
    private static final String GREETING = "\377\0\0\0\0\0\0\0\0\177\3\0NULL";
    private static final String READY = "\4\34\5READY\13Socket-Type\0\0\0\6ROUTER";

    private Heartbeat() {}

    /** Listens on an address such as tcp://127.0.0.1:5000. */
    static void start(String address) throws IOException {
        String host = address.substring(address.indexOf("//") + 2, address.lastIndexOf(':'));
        ServerSocket server = new ServerSocket(
                Integer.parseInt(address.substring(address.lastIndexOf(':') + 1)),
                0,
                host.equals("*") ? null : InetAddress.getByName(host));
        Thread.Builder threads = Thread.ofPlatform().name("heartbeat").daemon();
        threads.start(() -> {
            while (true) {
                try {
                    Socket client = server.accept();
                    threads.start(() -> echo(client));
                } catch (IOException | OutOfMemoryError e) {
                    LockSupport.parkNanos(ofMillis(100).toNanos()); // out of file descriptors or heap; retry
                }
            }
        });
    }

    private static void echo(Socket client) {
        try (client) {
            client.setTcpNoDelay(true);
            DataInputStream in = new DataInputStream(client.getInputStream());
            OutputStream out = client.getOutputStream();
            out.write(Arrays.copyOf(GREETING.getBytes(StandardCharsets.ISO_8859_1), GREETING_BYTES));
            in.skipNBytes(GREETING_BYTES);
            out.write(READY.getBytes(StandardCharsets.ISO_8859_1));
            in.skipNBytes((in.readByte() & LONG_SIZE_FLAG) != 0 ? in.readLong() : in.readUnsignedByte());
            in.transferTo(out);
        } catch (IOException e) {
            // The client has disconnected, and may reconnect.
        }
    }
}
