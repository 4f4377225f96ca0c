package dev.benchbook.process;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** Internal. Loopback ports for servers that are about to start. */
public final class Ports {
    private Ports() {}

    /**
     * A port that Linux gives to nobody who asks for any free one, for a minute, because a connection to it is left in TIME_WAIT. The
     * server has to bind it with SO_REUSEADDR.
     */
    public static int reserve() throws IOException {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Socket client = new Socket(listener.getInetAddress(), listener.getLocalPort())) {
            listener.accept().close(); // the end that closes first is the one that waits
            return client.getPort();
        }
    }
}
