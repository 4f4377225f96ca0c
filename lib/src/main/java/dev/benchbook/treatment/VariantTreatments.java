package dev.benchbook.treatment;

import dev.benchbook.failure.Require;
import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.Moment;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.PlanEvidence;
import dev.benchbook.system.ProcessView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Internal. The treatments of one variant, as the worker uses them. */
public record VariantTreatments(List<TreatmentSpec> specs) {
    private Stream<TreatmentKind> kinds() {
        return specs.stream().map(TreatmentKind.class::cast).sorted(Comparator.comparing(TreatmentKind::stage));
    }

    public LaunchPlan addTo(LaunchPlan untreated) {
        LaunchPlan plan = untreated;
        for (TreatmentKind treatment : kinds().toList()) {
            Require.that(
                    plan.hasServer() || !treatment.needsServer(),
                    "The experiment has no server, so a treatment of " + treatment.subject()
                            + " would do nothing. Leave it out.");
            Require.that(
                    plan.hasJvm() || !treatment.needsJvm(),
                    "The workload is not a Jmh benchmark, so a treatment of " + treatment.subject()
                            + " would do nothing. Leave it out.");
            plan = treatment.addTo(plan);
        }
        return plan;
    }

    /** The evidence that the running system follows its plan. */
    public List<Evidence> verify(LaunchPlan plan, ProcessView system, Moment moment) {
        List<Evidence> evidence = new ArrayList<>();
        if (system.isVisible(moment)) {
            evidence.addAll(PlanEvidence.ofProcess(plan, system));
            kinds().forEach(treatment -> evidence.addAll(treatment.verify(plan, system)));
        }
        evidence.addAll(PlanEvidence.ofHost(plan));
        return evidence;
    }

    /** For each treatment, a fingerprint of the files that it names. */
    public List<String> inputs() {
        return kinds().map(treatment -> treatment.files().fingerprint()).toList();
    }
}
