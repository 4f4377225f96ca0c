package dev.benchbook.launch;

import dev.benchbook.failure.Require;
import java.nio.file.Path;

/** Another machine, reached with the system's ssh and your own configuration, agent and known hosts. Immutable. */
public final class Ssh implements Place {
    final Route.Login login;

    private Ssh(Route.Login login) {
        this.login = login;
    }

    /** The machine that {@code ssh name} reaches without prompting. */
    public static Ssh host(String name) {
        Require.that(
                name.matches("[\\w\\[][\\w.@:/%\\[\\]-]*"),
                "\"" + name + "\" is not a host. Give what you would type after ssh, such as bigbox or me@bigbox.");
        return new Ssh(new Route.Login(name, null));
    }

    /** The same, with this file in place of ~/.ssh/config. */
    public Ssh config(Path file) {
        return new Ssh(new Route.Login(login.host(), file.toAbsolutePath().toString()));
    }

    @Override
    public String toString() {
        return "a machine reached over SSH";
    }
}
