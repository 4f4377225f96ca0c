package dev.benchbook.treatment;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.benchbook.failure.Require;
import dev.benchbook.host.HostCommands;
import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.system.LaunchPlan;

/**
 * A treatment of your own, made of three shell commands that run in the notebook's directory. It is taken to affect the whole machine.
 *
 * <pre>{@code
 * Custom.named("swappiness").apply("sysctl vm.swappiness=1")
 *     .verify("grep -qx 1 /proc/sys/vm/swappiness").undo("sysctl vm.swappiness=60")
 * }</pre>
 */
public final class Custom {
    private final String name;
    private final String apply;
    private final String verify;

    private Custom(String name, String apply, String verify) {
        this.name = name;
        this.apply = apply;
        this.verify = verify;
    }

    /** The name of what is changed. Treatments that set one thing to different values share a name. */
    public static Custom named(String name) {
        Require.that(!name.isBlank(), "A custom treatment needs a name, which its evidence is shown under.");
        return new Custom(name, "", "");
    }

    /** The command that makes the change before each trial. It is not run if the change is in effect already, and nor is the undo. */
    public Custom apply(String command) {
        return new Custom(name, command, verify);
    }

    /** The command that succeeds exactly while the change is in effect. It must fail for the variants that lack the treatment. */
    public Custom verify(String command) {
        return new Custom(name, apply, command);
    }

    /** The command that takes the change back, which completes the treatment. It is journalled, so it also runs after a crash, and may run twice. */
    public Treatment undo(String command) {
        Require.that(
                !apply.isBlank() && !verify.isBlank() && !command.isBlank(),
                "\"" + name + "\" needs three commands. Write apply(...).verify(...).undo(...).");
        Require.that(
                (apply + verify + command).indexOf(0) < 0,
                "A command of \"" + name + "\" has a NUL character. Take it out.");
        return new Treatment(new Commands(name, apply, verify, command));
    }

    @JsonTypeName("Commands")
    record Commands(String name, String apply, String verify, String undo) implements TreatmentKind {
        @Override
        public String call() {
            return TreatmentSpec.call("Custom.named", name)
                    + TreatmentSpec.call(".apply", apply)
                    + TreatmentSpec.call(".verify", verify)
                    + TreatmentSpec.call(".undo", undo);
        }

        @Override
        public boolean namesCode() {
            return true;
        }

        @Override
        public String subject() {
            return name;
        }

        @Override
        public LaunchPlan addTo(LaunchPlan plan) {
            return plan.withCommands(new HostCommands(name, apply, verify, undo));
        }
    }
}
