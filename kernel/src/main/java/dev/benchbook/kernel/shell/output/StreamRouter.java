package dev.benchbook.kernel.shell.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.benchbook.display.Screen;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Routes the standard streams and displays of every thread to the cell that started the thread. */
public final class StreamRouter {
    private static final InheritableThreadLocal<@Nullable CellExecution> OWNER = new InheritableThreadLocal<>() {
        @Override
        protected @Nullable CellExecution childValue(@Nullable CellExecution parent) {
            // ForkJoinPool workers also serve later cells, so they get no owner.
            return StackWalker.getInstance()
                            .walk(frames -> frames.limit(16)
                                    .anyMatch(
                                            frame -> frame.getClassName().equals(ForkJoinWorkerThread.class.getName())))
                    ? null
                    : parent;
        }
    };

    private static volatile @Nullable CellExecution latest;

    private StreamRouter() {}

    public static void install() {
        System.setOut(printer(CellExecution::out));
        System.setErr(printer(CellExecution::err));
        System.setIn(new Keyboard());
        System.setProperty("stdin.encoding", UTF_8.name()); // what IO.readln decodes by, whatever the locale
        Screen.install(StreamRouter::current);
    }

    /** Makes this cell the owner of the calling thread and its new threads, and the default for unowned threads. */
    public static void enter(CellExecution cell) {
        OWNER.set(cell);
        latest = cell;
    }

    public static CellExecution current() {
        CellExecution owner = OWNER.get();
        return owner != null ? owner : requireNonNull(latest);
    }

    private static PrintStream printer(Function<CellExecution, OutputStream> stream) {
        OutputStream router = new OutputStream() {
            @Override
            public void write(int b) throws IOException {
                write(new byte[] {(byte) b}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                if (latest != null) {
                    stream.apply(current()).write(bytes, offset, length);
                }
            }
        };
        return new PrintStream(router, true, UTF_8) {
            @Override
            public void close() {
                flush(); // later cells need the stream
            }
        };
    }

    /** Standard input: each line is a prompt in the notebook. */
    private static final class Keyboard extends InputStream {
        private ByteArrayInputStream line = new ByteArrayInputStream(new byte[0]);

        @Override
        public int read() {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) {
            if (length > 0 && line.available() == 0) {
                try {
                    String typed = current().readLine();
                    boolean endOfFile = typed.equals("\u0004");
                    line = new ByteArrayInputStream(endOfFile ? new byte[0] : (typed + "\n").getBytes(UTF_8));
                } catch (InterruptedException e) {
                    throw new Interrupt(); // a Scanner would swallow an IOException
                }
            }
            return length == 0 ? 0 : line.read(bytes, offset, length);
        }

        @Override
        public int available() {
            return line.available();
        }
    }
}
