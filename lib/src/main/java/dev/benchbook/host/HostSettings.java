package dev.benchbook.host;

import dev.benchbook.failure.Unavailable;
import dev.benchbook.process.Command;
import dev.benchbook.process.ProcessOwner;
import dev.benchbook.text.Privacy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;

/**
 * Internal. Writes host settings: directly if this account has permission, otherwise through the sudo helper that
 * {@code benchbook grant} installs.
 */
public record HostSettings(Host host) {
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

    /** Advice for an error message: the commands with which an administrator can make or allow this change. */
    public static String remedy(String path, String value) {
        return "An administrator can run: echo " + value + " | sudo tee " + path
                + " (or, to let you do such things: sudo " + command() + " grant \"$USER\")";
    }

    /** By its path, since sudo's own search path never has it. A worker on another machine has no installation. */
    private static String command() {
        return Directories.variable("BENCHBOOK_PREFIX")
                .map(prefix -> Privacy.withoutHome(
                                prefix.resolve("bin/benchbook").toString())
                        .replaceAll("[^\\w/.~+-]", "\\\\$0"))
                .orElse("install/benchbook");
    }

    /** Throws {@link Unavailable} if this account could not make the change and undo it. Changes nothing. */
    public void check(String path, String value) {
        if (host.setting(path).equals(Optional.of(value))) {
            return;
        }
        if (!mayWrite(path)) {
            throw new Unavailable("This account may not set " + path + " to " + value + ". " + remedy(path, value));
        }
        Optional<String> affected = affectedBy(path).filter(other -> !mayWrite(other));
        if (affected.isPresent()) {
            throw new Unavailable(
                    "This account could not put " + affected.get() + " back afterwards. " + remedy(path, value));
        }
    }

    /**
     * Another setting that a write to this path overwrites. The performance governor changes a CPU's energy preference,
     * and restoring the old governor does not restore it.
     */
    private Optional<String> affectedBy(String path) {
        return Optional.of(path.replaceFirst("/scaling_governor$", "/energy_performance_preference"))
                .filter(other -> !other.equals(path) && host.read(other).isPresent());
    }

    /** Journals the current value, writes the new one and verifies it. Closing the lease restores the old value. */
    public ProcessOwner.Lease set(Journal journal, String path, String value) {
        check(path, value);
        ProcessOwner.Lease lease = change(journal, path, value);
        String now = host.setting(path).orElse("");
        if (!now.equals(value)) {
            lease.close();
            throw new Unavailable(
                    path + " was set to " + value + ", but reads " + now + ". This machine does not offer that value.");
        }
        return lease;
    }

    private ProcessOwner.Lease change(Journal journal, String path, String value) {
        if (host.setting(path).equals(Optional.of(value))) {
            return () -> {};
        }
        Optional<ProcessOwner.Lease> affected = affectedBy(path).map(other -> journal.record(undoFor(other), () -> {}));
        ProcessOwner.Lease changed = journal.record(undoFor(path), () -> write(path, value));
        return () -> {
            changed.close();
            affected.ifPresent(ProcessOwner.Lease::close);
        };
    }

    private Undo undoFor(String path) {
        return new Undo.HostSetting(
                host.root().toString(),
                path,
                host.setting(path).orElseThrow(() -> new Unavailable("This kernel has no " + path + ".")));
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
