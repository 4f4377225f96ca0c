package dev.benchbook.host;

import dev.benchbook.model.Unavailable;
import dev.benchbook.process.Command;
import dev.benchbook.process.Owner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;

/** Internal. Writes host settings: directly where this account may, and otherwise through the helper that grant installs. */
public record Knobs(Host host) {
    private static final String HELPER = "/usr/local/libexec/benchbook-set";

    public boolean mayWrite(String path) {
        return Files.isWritable(host.file(path))
                || (host.equals(Host.LOCAL)
                        && Files.exists(Path.of(HELPER))
                        && Command.of("sudo", "-n", HELPER, "--check", path)
                                        .attempt()
                                        .status()
                                == 0);
    }

    /** What an administrator would do to make this change, or to allow it. */
    public static String remedy(String path, String value) {
        return "An administrator can run: echo " + value + " | sudo tee " + path
                + " (or, to let you do such things: sudo benchbook grant \"$USER\"; in a checkout the command is install/benchbook)";
    }

    /** Makes sure that a change could be made. */
    public void check(String path, String value) {
        if (!host.setting(path).equals(Optional.of(value)) && !mayWrite(path)) {
            throw new Unavailable("This account may not set " + path + " to " + value + ". " + remedy(path, value));
        }
    }

    /** Journals the present value, sets the new one and reads it back. Closing the lease puts the old one back. */
    public Owner.Lease set(Journal journal, String path, String value) {
        check(path, value);
        Owner.Lease lease = change(journal, path, value);
        String now = host.setting(path).orElse("");
        if (!now.equals(value)) {
            lease.close();
            throw new Unavailable(
                    path + " was set to " + value + ", but reads " + now + ". This machine does not offer that value.");
        }
        return lease;
    }

    /** Like {@link #set}, for a setting that may take only part of the value. */
    Owner.Lease change(Journal journal, String path, String value) {
        String old = host.setting(path).orElseThrow(() -> new Unavailable("This kernel has no " + path + "."));
        return old.equals(value)
                ? () -> {}
                : journal.record(new Undo.Knob(host.root().toString(), path, old), () -> write(path, value));
    }

    void write(String path, String value) {
        if (!Files.isWritable(host.file(path))) {
            Command.of("sudo", "-n", HELPER, path, value)
                    .attempt()
                    .orFail("set " + path + " to " + value + ". " + remedy(path, value));
            return;
        }
        try {
            Files.writeString(host.file(path), value, StandardOpenOption.TRUNCATE_EXISTING);
        } catch (IOException e) {
            throw new Unavailable("Linux refused " + value + " for " + path + " (" + e.getMessage() + ").");
        }
    }
}
