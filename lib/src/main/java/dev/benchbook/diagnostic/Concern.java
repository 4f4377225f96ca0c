package dev.benchbook.diagnostic;

/**
 * Internal. The kinds of {@link Diagnostic}, with their words. In a text, {@code {1}} stands for the next figure with one decimal, {@code {+}}
 * for a whole one with its sign, and {@code {}} for the detail.
 */
public enum Concern {
    BATCHED(
            "batched order",
            "the order was batched",
            "The order was batched, one variant after the other, so any drift of the machine looks like an effect. Leave out batched()."),
    NOT_RESET(
            "data not reset",
            "the data was not reset for each trial",
            "The data was {}, so trials are not independent. Restore it before each."),
    OTHER_OUTPUT(
            "different output",
            "its output is not the same",
            "Its output ({0} bytes) differs from {} ({0} bytes), or its exit status does, so it may not do the same work. If that is expected, say outputMayDiffer()."),
    OTHER_ROWS(
            "different answer",
            "it returns another number of rows",
            "Its answer differs from {}, in its number of rows: {0} against {0}. If that is expected, say outputMayDiffer()."),
    OTHER_VALUES(
            "different answer",
            "its answer is not the same",
            "Its answer differs from {}, in its values. Sums of floats, and LIMIT without a full order, can do that. If that is expected, say outputMayDiffer()."),
    OTHER_ORDER(
            "different order",
            "its rows come in another order",
            "It gives {} rows in another order, although the query has an ORDER BY. Unless ties explain that, one of them is wrong. Order by more columns to find out."),
    WORK_LEFT_RUNNING(
            "background processes",
            "work was left running",
            "Processes were left running in the background, and their work is not part of the time. End a script with wait."),
    FAILED_ON_ONE_SIDE(
            "failed trials",
            "trials failed on one side only",
            "In {0} of {0} rounds it failed while {} did not. The rounds that are left may flatter it. Remove the cause and run again."),
    QUERIES_LEFT_OUT(
            "queries left out",
            "a query has a result on one side only",
            "Only {0} of {0} queries have a result, and the mean leaves out the others: {}. Mend those, or compare the queries one by one."),
    BENCHMARKS_LEFT_OUT(
            "benchmarks left out",
            "a benchmark has a result on one side only",
            "Only {0} of {0} benchmarks have a result, and the mean leaves out the others: {}. Mend those, or compare the benchmarks one by one."),
    IDLE_SETTING("a setting without effect", "the setting that it differs in does nothing", "{}"),
    ASSERTIONS(
            "assertions",
            "only one of the servers has assertions",
            "The server was built with assertions, which slow it down unevenly. Build it without --enable-cassert."),
    UNEQUAL_NOISE(
            "unequal noise",
            "the variants met very different noise",
            "It lost {0}% of its CPU time to other guests, and what it is compared with {0}%. That alone could be the difference. Run again when the host is quieter."),
    UNEQUAL_TRENDS(
            "no steady state",
            "the difference changes while it is measured",
            "Its throughput changes by {+}% within a trial, and {} by {+}%, so the ratio depends on when it is measured. Warm up for longer."),
    FIRST_TOUCH(
            "first-touch page faults",
            "first-touch page faults favour the huge pages",
            "On small pages the server took {0} more page faults a second, which a long run would not. Let the load run for longer."),
    UNEVEN_WRITES(
            "uneven writes",
            "the disk worked for one variant in the other's slices",
            "It wrote {0} bytes of WAL a transaction, and {} {0}. The disk works on during the other's slices, which flatters the one that writes more. Leave out slices(length)."),
    RATE_NOT_REACHED(
            "rate not reached",
            "the rate was not reached",
            "Only {0} of {0} transactions a second were done, so a queue grew and latency depends on the length of the run. Lower the rate or add clients."),
    MIXED_METHODS(
            "mixed methods",
            "its variants were measured by different methods",
            "It rests on {}, whose absolute figures can differ by a few percent. Ask for one method with slices(length) or wholeTrials()."),

    TOO_FEW_ROUNDS(
            "too few rounds",
            "there were too few rounds",
            "Too few rounds: {0} cannot show the noise. Run {0} or more."),
    NO_RATIO(
            "figures without a ratio",
            "some figures have no ratio",
            "Some figures are zero, negative or not numbers, and have no ratio. Find out why before you leave them out."),
    ONE_ORDER(
            "confounded order",
            "every round had the same start order",
            "The rounds that count all had one start order, so its effect cannot be told from the variant's. Find out why the others failed."),
    NO_VARIANCE(
            "no variance",
            "the figures do not vary",
            "The figures show no variance, so there is nothing to judge a difference by. Check that they come from separate runs and are not rounded."),

    CLIENT_BOUND(
            "the client is the bottleneck",
            "the client is the bottleneck",
            "The client is the bottleneck: it used {2} cores and the server {2}, which dilutes any effect. Use heavier transactions."),
    STARTUP_COST(
            "startup cost",
            "much of a run is the cost of starting it",
            "Starting {} that does nothing takes {2} ms, and a run {2} ms. That is not subtracted, and dilutes any effect. Give the program more work."),
    HOT_ROWS(
            "scale below clients",
            "the clients mostly wait for each other",
            "The scale is {0} and there are {0} clients, so they wait for each other's updates of the same rows, and that is mostly what is measured. Raise the scale to the number of clients."),
    FIXED_RATE(
            "a fixed rate",
            "the rate is fixed",
            "At a fixed rate, throughput is what was asked for and hides any effect. Compare a latency."),

    THIN_TAIL(
            "few transactions behind the percentile",
            "Only {0} transactions of a trial lie beyond this percentile, so it is rough and tends to be too low. Measure for longer, or compare a lower one."),
    SHARED_WITH_STANDBY(
            "the standby shares the machine",
            "The standby runs on the same CPUs and disk as the server, so its own work is part of what it costs."),
    FEW_ROUNDS("few rounds", "With {0} rounds the interval is wide. Run {0} or more."),
    FAILED_TRIALS("failed trials", "{0} of {0} trials failed and do not count. The first: {}"),
    FAILED_TRANSACTIONS(
            "failed transactions",
            "{0} of {0} transactions failed on deadlocks or serialisation, and are not in the throughput. Raise maxTries or the scale."),
    VARYING_OUTPUT(
            "varying output",
            "Its {} changes from run to run, so it is not known whether the variants do the same work. If that is expected, say outputMayDiffer()."),
    OTHER_PLAN("different plan", "Its plan differs {}"),
    OTHER_SETTINGS(
            "other settings differ too",
            "It also differs from {}. That was not asked for, and may be part of the effect."),
    CODE_LAYOUT(
            "code layout",
            "Two builds also differ in their code layout. That is usually worth a few percent, can be worth 30% in a hot loop, and is not covered by the interval. {}"),
    TREND("no steady state", "There is no steady state: throughput changes by {+}% within a trial's measurement. {}"),
    DRIFT("drift", "The figures drift by {+}% from the first round to the last. {}"),
    SAWTOOTH("sawtooth", "The figures follow a sawtooth of {0}% every {0} trials, which is {0}% of their variance. {}"),
    STEAL("CPU steal", "The hypervisor took {1}% of the CPU time for other guests, which widens the interval."),
    OTHER_LOAD(
            "other load",
            "Other processes used {2} cores while this was measured. Stop them, or expect a wider interval."),
    BUSY_KERNEL(
            "the kernel was busy",
            "The notebook's own kernel used {1} cores during the measurement. Stop the threads that earlier cells started, or restart the kernel."),
    RE_IMPLEMENTATION(
            "a re-implementation",
            "The pre-8.4 map is a re-implementation inside today's server, not the original code."),
    LEVELS_LEFT_OUT("levels left out", "It was measured at only {0} of {0} levels of the other factors."),
    UNMATCHED("not on every side", "Not every variant has these, so they were not measured and are in no mean: {}."),
    DAMAGED("damaged or missing files", "{}"),
    UNFINISHED("unfinished run", "{}"),
    SOME_NODES("not run on every node", "{}"),
    UNLIKE_NODES("unlike nodes", "{}"),
    NOT_PREWARMED("not prewarmed", "{}"),
    NOT_PREMAPPED("not premapped", "{}"),
    /** Any other remark of a probe or a load. */
    REMARK("a remark on the trials", "{}");

    public final String label;

    /** A clause that can follow "because". Empty for one that is only ever a note. */
    public final String reason;

    public final String text;

    Concern(String label, String reason, String text) {
        this.label = label;
        this.reason = reason;
        this.text = text;
    }

    Concern(String label, String text) {
        this(label, "", text);
    }
}
