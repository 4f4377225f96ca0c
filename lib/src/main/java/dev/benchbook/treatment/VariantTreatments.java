package dev.benchbook.treatment;

import dev.benchbook.failure.Require;
import dev.benchbook.model.Definition;
import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.Moment;
import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.PlanEvidence;
import dev.benchbook.system.ProcessView;
import dev.benchbook.system.preload.NativeEvidence;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Internal. The treatments of one variant, as the worker uses them. */
public record VariantTreatments(List<TreatmentSpec> specs) {
    private Stream<TreatmentKind> kinds() {
        return specs.stream().map(TreatmentKind.class::cast).sorted(Comparator.comparing(TreatmentKind::stage));
    }

    /** Throws if one of them would do nothing to a system with these options. It runs nothing. */
    public void check(Capabilities options) {
        kinds().forEach(treatment -> treatment
                .needs()
                .ifPresent(need -> Require.that(
                        options.has(need.capability()),
                        need.lack() + ", so a treatment of " + treatment.subject()
                                + " would do nothing. Leave it out.")));
    }

    public LaunchPlan addTo(LaunchPlan untreated) {
        check(untreated.options());
        LaunchPlan plan = untreated;
        for (TreatmentKind treatment : kinds().toList()) {
            plan = treatment.addTo(plan);
        }
        return plan;
    }

    /** The evidence that the running system follows its plan. */
    public List<Evidence> verify(LaunchPlan plan, ProcessView system, Moment moment) {
        List<Evidence> evidence = new ArrayList<>();
        if (system.isVisible(moment)) {
            evidence.addAll(PlanEvidence.ofProcess(plan, system, moment));
            evidence.addAll(NativeEvidence.of(plan, system::procFile));
            kinds().forEach(treatment -> evidence.addAll(treatment.verify(plan, system)));
        }
        evidence.addAll(PlanEvidence.ofHost(plan));
        return evidence;
    }

    /** For each treatment, a fingerprint of the files that it names. */
    public List<String> inputs() {
        return kinds().map(treatment -> treatment.files().fingerprint()).toList();
    }

    /** Throws if one does not suit the experiment, or its variant's workload. */
    public void check(Definition definition, WorkloadSpec workload) {
        kinds().forEach(treatment -> treatment.check(definition, workload));
    }
}
