package dev.benchbook.probe;

import dev.benchbook.model.run.LoadTotals;
import dev.benchbook.model.run.Readings;
import dev.benchbook.system.jvm.JavaProcess;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** Samples a JVM's stacks with async-profiler, on a timer of CPU time. That needs no privilege, and stands still while the JVM is frozen. */
record JavaProfileProbe(JavaProcess jvm) implements Probe {
    @Override
    public void beginMeasuring() {
        jvm.profiler("start,event=itimer,interval=" + 1_000_000_000 / ProfileProbe.HERTZ);
    }

    /** The frames outside the benchmark's method are JMH's, and are dropped. "norm" drops the address in a lambda's name, which differs between JVMs. */
    @Override
    public Readings end(Readings soFar, LoadTotals load) {
        jvm.profiler("stop");
        Map<String, Long> stacks = jvm.profiler("collapsed,simple,norm")
                .lines()
                .collect(Collectors.toMap(
                        line -> StringUtils.substringBeforeLast(line, " ")
                                .replaceFirst("^.*_jmhStub;", "")
                                .replaceFirst("^.*;[^;]*(?=_jmhStub$).*", "JMH's loop"),
                        line -> Long.valueOf(StringUtils.substringAfterLast(line, ' ')),
                        Long::sum));
        Readings.Builder readings = new Readings.Builder("profile");
        if (stacks.isEmpty()) {
            return readings.unavailable("It took no sample. Measure for longer.")
                    .build();
        }
        ProfileProbe.addStacks(stacks, load.transactions(), readings);
        return readings.build();
    }
}
