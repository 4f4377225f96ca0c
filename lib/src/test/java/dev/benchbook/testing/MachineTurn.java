package dev.benchbook.testing;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.regex.Pattern;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The lock behind {@link WholeMachine}. There is none unless the tests run in several forks. */
public final class MachineTurn implements BeforeEachCallback, AfterEachCallback {
    private static final String FILE = System.getenv("BENCHBOOK_TEST_TURNS");
    private static final Pattern SHARED =
            Pattern.compile("HugePages(\\.|::)(of|transparent|reserve|code)|RamDrive|Quiet\\.|Custom\\.|LargePages");
    private static volatile FileChannel held;

    public static boolean isHeld() {
        return FILE == null || held != null;
    }

    /** Takes a turn if this code needs one. */
    public static AutoCloseable forCode(String code) throws IOException {
        if (isHeld() || !SHARED.matcher(code).find()) {
            return () -> {};
        }
        take();
        return MachineTurn::giveUp;
    }

    private static void take() throws IOException {
        if (FILE != null) {
            FileChannel channel = FileChannel.open(Path.of(FILE), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            channel.lock();
            held = channel;
        }
    }

    private static void giveUp() throws IOException {
        FileChannel channel = held;
        held = null;
        if (channel != null) {
            channel.close();
        }
    }

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
        take();
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        giveUp();
    }
}
