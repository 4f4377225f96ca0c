package dev.benchbook.kernel.transport;

import dev.benchbook.kernel.message.Codec;
import dev.benchbook.kernel.message.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.zeromq.ZMQ;

/** A socket that carries whole messages. Only one thread may use it. */
public final class Channel {
    private final ZMQ.Socket socket;
    private final Codec codec;

    public Channel(ZMQ.Socket socket, Codec codec) {
        this.socket = socket;
        this.codec = codec;
    }

    /** Waits for the next valid message. */
    public Message receive() {
        return receive(-1).orElseThrow();
    }

    /** Returns the next valid message, or empty if nothing arrives for {@code millis}; -1 means no timeout. */
    public Optional<Message> receive(int millis) {
        socket.setReceiveTimeOut(millis);
        while (true) {
            byte[] first = socket.recv();
            if (first == null) {
                if (millis >= 0) {
                    return Optional.empty();
                }
                continue;
            }
            List<byte[]> frames = new ArrayList<>(List.of(first));
            while (socket.hasReceiveMore()) {
                frames.add(socket.recv());
            }
            Optional<Message> message = codec.decode(frames);
            if (message.isPresent()) {
                return message;
            }
        }
    }

    public void send(Message message) {
        List<byte[]> frames = codec.encode(message);
        for (int i = 0; i < frames.size(); i++) {
            socket.send(frames.get(i), i < frames.size() - 1 ? ZMQ.SNDMORE : 0);
        }
    }
}
