package dev.benchbook.kernel.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.benchbook.kernel.message.Codec;
import dev.benchbook.kernel.message.ConnectionFile;
import dev.benchbook.kernel.session.Session;
import dev.benchbook.kernel.transport.Channel;
import dev.benchbook.process.Ports;
import dev.benchbook.text.Resources;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.zeromq.SocketType;
import org.zeromq.ZContext;
import org.zeromq.ZMQ;

/** Runs a short scripted session against a kernel in this JVM, so that the AOT cache records the classes it loads. */
final class AotTraining {
    private static final int REPLY_TIMEOUT_MILLIS = 60_000;

    /** Enough for the JIT to compile what every cell runs, which the cache records too. */
    private static final int PLAIN_CELLS = 50;

    private AotTraining() {}

    static void perform() throws IOException {
        ObjectNode fields = new ObjectMapper()
                .createObjectNode()
                .put("key", UUID.randomUUID().toString());

        for (String channel : List.of("shell", "control", "iopub", "stdin", "hb")) {
            fields.put(channel + "_port", Ports.reserve());
        }
        ConnectionFile connection = new ConnectionFile(fields);
        Session session = Session.open(() -> connection);
        Thread.ofPlatform().daemon().start(new FutureTask<>(() -> {
            session.serve();
            return session;
        }));
        ZMQ.Socket socket = new ZContext().createSocket(SocketType.DEALER);
        socket.setHandshakeIvl(1000);
        socket.connect(connection.address("shell"));
        Codec codec = connection.codec();
        Channel shell = new Channel(socket, codec);
        List<String> lines = new ArrayList<>(
                Resources.text(AotTraining.class, "aot-training.txt").lines().toList());
        IntStream.range(0, PLAIN_CELLS).forEach(i -> lines.add("execute long n" + i + " = " + i + "; n" + i + " + 1"));
        for (String line : lines) {
            String[] request = line.split(" ", 2);
            shell.send(codec.answer(null, request[0] + "_request", Map.of("code", request[1], "stop_on_error", false)));
            if (shell.receive(REPLY_TIMEOUT_MILLIS).isEmpty()) {
                throw new IOException("The kernel did not answer: " + line);
            }
        }
    }
}
