package dev.benchbook.analysis;

import dev.benchbook.display.Bundle;
import dev.benchbook.display.Displayable;
import dev.benchbook.failure.Require;
import dev.benchbook.inference.Judgement;
import dev.benchbook.model.run.Run;
import dev.benchbook.report.Caveat;
import dev.benchbook.report.ComparisonText;
import dev.benchbook.report.Headline;
import java.util.List;

/** A variant against its baseline: a ratio, its 95% interval and a verdict. */
public final class Comparison implements Displayable {
    final Judgement judgement;

    /** Those that it is from; none for figures that were given. */
    final List<Run> runs;

    Comparison(Judgement judgement, List<Run> runs) {
        this.judgement = judgement;
        this.runs = runs;
    }

    /**
     * The same variant against any other of its run, on the same metric. Its interval is widened to hold for all pairs, so
     * the pair may be chosen after seeing the results. Against its own baseline it is the usual comparison.
     */
    public Comparison against(String variant) {
        return new Comparison(judgement.against(variant), runs);
    }

    /** The same comparison, for figures where lower is better, such as latencies. */
    public Comparison lowerIsBetter() {
        return new Comparison(judgement.lowerIsBetter(), runs);
    }

    /** The same figures with another equivalence margin, such as 0.02 for 2%. It is 1% unless set. */
    public Comparison margin(double fraction) {
        return new Comparison(judgement.margin(fraction), runs);
    }

    /** The ratio of variant to baseline, as a geometric mean. NaN if it cannot be computed. */
    public double ratio() {
        return judgement.ratio();
    }

    /** The lower end of the ratio's 95% interval; 0 if the figures give no bound. */
    public double low() {
        return judgement.low();
    }

    /** The upper end of the ratio's 95% interval; infinite if the figures give no bound. */
    public double high() {
        return judgement.high();
    }

    /** The lower end at another confidence, such as 0.99. */
    public double low(double confidence) {
        return judgement.low(confidence);
    }

    /** The upper end at another confidence, such as 0.99. */
    public double high(double confidence) {
        return judgement.high(confidence);
    }

    /** What the comparison allows one to conclude. Its sentence, its colour and {@link #rulesOut} all follow this. */
    public Verdict verdict() {
        return judgement.verdict();
    }

    /** Whether the interval excludes this ratio. Never if the comparison is invalid, or if something dilutes the effect, such as a client that is the bottleneck. */
    public boolean rulesOut(double ratio) {
        return judgement.rulesOut(ratio);
    }

    /** The t test's two-sided p-value, with no correction for other comparisons or for stopping early. */
    public double pValue() {
        return judgement.pValue();
    }

    /** The standard deviation of one round's log ratio; 0.015 is about 1.5%. */
    public double noise() {
        return judgement.noise();
    }

    /**
     * The number of rounds needed to detect a true effect of this size, such as 0.02 for 2%, with 80% power at the
     * observed {@link #noise}.
     */
    public int roundsNeeded(double effect) {
        Require.that(
                effect > -1 && effect != 0 && Double.isFinite(effect),
                "The effect is " + effect + ". Give a fraction, such as 0.02 for 2%.");
        Require.that(
                judgement.estimate().hasInterval(),
                "The noise is unknown, so the rounds cannot be worked out. " + String.join(" ", warnings()));
        return judgement.roundsNeeded(effect);
    }

    /** Why the verdict is {@link Verdict#INVALID}, each with its remedy. Empty for any other verdict. */
    public List<String> problems() {
        return new ComparisonText(judgement).problems();
    }

    /** Its {@link #problems}, and then all else that a reader should know. For a variant that was not run, the reason and the remedy. */
    public List<String> warnings() {
        return new ComparisonText(judgement).warnings();
    }

    /** The verdict as a sentence, followed by a short label for each kind of warning. */
    @Override
    public String toString() {
        return new ComparisonText(judgement).withCaveat();
    }

    @Override
    public List<Bundle> render() {
        Headline line = Headline.of(judgement);
        // Of figures that were given, nobody may have said which way is better.
        boolean directed = !runs.isEmpty() || !judgement.terms().higherIsBetter();
        return Headline.render(
                        List.of(directed ? line : new Headline(line.text(), Headline.GREY, true)),
                        "",
                        Caveat.of(judgement.diagnostics()))
                .render();
    }
}
