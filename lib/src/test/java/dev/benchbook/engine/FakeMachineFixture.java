package dev.benchbook.engine;

import dev.benchbook.ExperimentFixture;
import dev.benchbook.analysis.Results;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a {@link FakeMachine}, with a baseline A and a variant B on it. */
abstract class FakeMachineFixture extends ExperimentFixture {
    FakeMachine machine;
    FakeSystem a;
    FakeSystem b;

    @BeforeEach
    void make() {
        machine = new FakeMachine(folder.resolve("results"));
        a = machine.variant("A");
        b = machine.variant("B");
    }

    /** How each trial was measured, in the order of the table. */
    static List<String> methods(Results results) {
        return results.table().stringColumn("measured_in").asList();
    }
}
