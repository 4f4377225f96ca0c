package dev.benchbook.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.engine.slice.Writes;
import dev.benchbook.failure.Unavailable;
import dev.benchbook.host.Host;
import dev.benchbook.host.Mapping;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.Moment;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.Instance;
import dev.benchbook.text.Units;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** One start of a {@link FakeSystem}, which notes what is done to it. */
final class FakeTrial implements Instance {
    final FakeSystem system;
    boolean frozen;
    boolean stopped;
    boolean pilot;
    int freezes;
    long sinceThaw;
    boolean inWindow;
    double done;
    long measuredNanos;
    double written;
    long lastWorkedAt;
    double rate;

    FakeTrial(FakeSystem system) {
        this.system = system;
    }

    Stream<FakeTrial> othersUp() {
        return system.machine.trials.stream().filter(other -> other != this && !other.stopped);
    }

    @Override
    public void start() {
        if (othersUp().count() >= system.refusedBeside) {
            throw new Unavailable("There are too few pages. Free some.");
        }
        rate = system.rate * (othersUp().count() > 0 ? system.whenNotFirst : 1);
        system.machine.trials.add(this);
    }

    @Override
    public List<Evidence> evidence(Moment moment) {
        return List.of(Evidence.of("dial", "11", moment == system.refuted ? "10" : "11", moment != system.refuted));
    }

    @Override
    public long pause(Set<Long> exempt) {
        long overrun = inWindow ? system.overrun.toNanos() : 0;
        system.machine.now += overrun;
        done += rate * overrun / 1e9;
        measuredNanos += overrun;
        frozen = true;
        freezes++;
        sinceThaw = 0;
        return overrun;
    }

    @Override
    public long bytesForDisk(Host host) {
        return (long) (written * system.unloggedBytes);
    }

    @Override
    public void resume(Runnable beforeWorkers) {
        frozen = false;
        beforeWorkers.run();
    }

    @Override
    public Writes writes() {
        assertThat(frozen).as("a frozen system cannot answer").isFalse();
        long records = (long) (written * system.recordsEach);
        return new Writes((long) written, records * Units.KB, records);
    }

    @Override
    public void stop(boolean keepData) {
        stopped = true;
    }

    @Override
    public List<Long> processes() {
        return List.of();
    }

    @Override
    public String procFile(String name) {
        return "";
    }

    @Override
    public String environ() {
        return "";
    }

    @Override
    public Mapping memory() {
        return new Mapping(0, 4096, false, "", 4096, false, 4096, 0, false, false);
    }

    @Override
    public Capabilities capabilities() {
        return Capabilities.NONE.with(FakeTrial.class, this);
    }
}
