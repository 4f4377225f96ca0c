package dev.benchbook.process;

import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Internal. An account to run a program as. */
public record Account(int user, int group) {
    /**
     * The account that servers run as if this process is root: benchbook if it exists, otherwise nobody. Empty if not
     * root.
     */
    public static Optional<Account> forServers() {
        return Libc.userId() != 0 ? Optional.empty() : Optional.of(Unprivileged.ACCOUNT);
    }

    /** Makes the servers' account the owner of a tree, if this process is root. */
    public static void giveToServers(Path tree) {
        forServers().ifPresent(account -> account.own(tree));
    }

    /** Makes root the owner again, if this process is root. */
    public static void takeFromServers(Path tree) {
        forServers().ifPresent(_ -> new Account(0, 0).own(tree));
    }

    private void own(Path tree) {
        Command.of("chown", "-R", user + ":" + group, tree).attempt().orFail("change the data's owner");
    }

    private static final class Unprivileged {
        static final Account ACCOUNT = Stream.of("benchbook", "nobody")
                .map(name -> Command.of("getent", "passwd", name).attempt())
                .filter(entry -> entry.status() == 0)
                .map(entry -> entry.output().split(":"))
                .map(fields -> new Account(Integer.parseInt(fields[2]), Integer.parseInt(fields[3])))
                .findFirst()
                .orElse(new Account(65534, 65534));
    }
}
