package dev.benchbook.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnixSocketTest {
    @Test
    void aReadThatTimesOutLeavesTheSocketUsable(@TempDir Path folder) throws IOException {
        UnixDomainSocketAddress address = UnixDomainSocketAddress.of(folder.resolve("s"));
        try (ServerSocketChannel listener =
                        ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address);
                Socket client = new UnixSocket(address)) {
            try (SocketChannel server = listener.accept()) {
                client.setSoTimeout(10);
                assertThatThrownBy(() -> client.getInputStream().read()).isInstanceOf(SocketTimeoutException.class);
                server.write(ByteBuffer.wrap(new byte[] {(byte) 200, 7}));
                assertThat(client.getInputStream().read()).isEqualTo(200);
            }
            client.setSoTimeout(0);
            assertThat(client.getInputStream().readAllBytes()).containsExactly(7);
        }
    }
}
