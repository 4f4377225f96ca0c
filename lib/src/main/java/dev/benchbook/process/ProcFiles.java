package dev.benchbook.process;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** Reads the one-line files of /proc with a single system call, since slices read them while a load runs. */
final class ProcFiles {
    private ProcFiles() {}

    /** The file's first 128 bytes; empty if its process has ended. */
    static String read(String path) {
        byte[] start = new byte[128];
        try (InputStream in = new FileInputStream(path)) {
            return new String(start, 0, Math.max(0, in.read(start)), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            return "";
        }
    }

    /** The whole file; empty if its process has exited. */
    static String readAll(String path) {
        try (InputStream in = new FileInputStream(path)) {
            return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            return "";
        }
    }

    /** The letter for the state of the thread with this directory, as in proc(5); 'X' if it has gone. */
    static char state(String thread) {
        String stat = read(thread + "/stat");
        return stat.isEmpty() ? 'X' : stat.charAt(stat.lastIndexOf(')') + 2);
    }
}
