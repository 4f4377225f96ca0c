package dev.benchbook.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PortsTest {
    private static int listenOn(int port) throws IOException {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    /** Linux draws from about 7,000 ports, so some twenty of these would meet one that was merely free. */
    @Test
    void aReservedPortGoesOnlyToWhoNamesIt() throws IOException {
        Set<Integer> reserved = new HashSet<>();
        Set<Integer> drawn = new HashSet<>();
        for (int i = 0; i < 50; i++) {
            reserved.add(Ports.reserve());
        }
        for (int i = 0; i < 3000; i++) {
            drawn.add(listenOn(0));
        }
        assertThat(reserved).hasSize(50).doesNotContainAnyElementsOf(drawn);
        for (int port : reserved) {
            assertThat(listenOn(port)).isEqualTo(port);
        }
    }
}
