package dev.benchbook.kernel.cli;

import dev.benchbook.kernel.message.ConnectionFile;
import dev.benchbook.kernel.session.Session;
import dev.benchbook.kernel.shell.jdk.ExitGuard;
import dev.benchbook.model.BenchbookException;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;

/** The jar's entry point. A kernel starts without loading the command line parser. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws InterruptedException, IOException {
        if (arguments.length == 2 && arguments[0].equals("kernel")) {
            kernel(Path.of(arguments[1]));
        } else if (arguments.length == 1 && arguments[0].equals("train")) {
            AotTraining.perform();
            ExitGuard.halt();
        } else {
            System.exit(Commands.execute(arguments));
        }
    }

    private static void kernel(Path connectionFile) throws InterruptedException {
        PrintStream log = System.err;
        Session session;
        try {
            session = Session.open(() -> ConnectionFile.read(connectionFile));
        } catch (BenchbookException e) {
            log.println(e.getMessage());
            System.exit(1);
            return;
        }
        onInterruptSignal(session::interrupt);
        session.serve();
        ExitGuard.halt();
    }

    /**
     * Some clients send SIGINT regardless of the kernelspec's interrupt mode. Uses sun.misc.Signal, Java's only signal
     * API, by reflection, because a direct reference causes a compiler warning that cannot be suppressed.
     */
    private static void onInterruptSignal(Runnable action) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handler = Class.forName("sun.misc.SignalHandler");
            signal.getMethod("handle", signal, handler)
                    .invoke(
                            null,
                            signal.getConstructor(String.class).newInstance("INT"),
                            java.lang.reflect.Proxy.newProxyInstance(
                                    Main.class.getClassLoader(), new Class<?>[] {handler}, (_, _, _) -> {
                                        action.run();
                                        return null;
                                    }));
        } catch (ReflectiveOperationException e) {
            // Interrupts by message still work.
        }
    }
}
