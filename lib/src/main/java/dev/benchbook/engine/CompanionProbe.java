package dev.benchbook.engine;

import dev.benchbook.model.run.LoadTotals;
import dev.benchbook.model.run.Readings;
import dev.benchbook.probe.Probe;
import dev.benchbook.system.Companion;

/** Tells a companion of a trial's course, and takes its readings. The instance closes it. */
record CompanionProbe(Companion companion) implements Probe {
    @Override
    public void beginMeasuring() {
        companion.beginMeasuring();
    }

    @Override
    public void resume() {
        companion.resume();
    }

    @Override
    public void pause() {
        companion.pause();
    }

    @Override
    public Readings end(Readings soFar, LoadTotals load) {
        return companion.readings();
    }
}
