package dev.benchbook.display;

import dev.benchbook.model.run.Run;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Internal. The answers that are on display. One that rests on a run says so once its experiment has another. */
public final class Answers {
    private static final Map<Shown, Answer> SHOWN = new ConcurrentHashMap<>();

    private Answers() {}

    /** What concludes from runs. It renders as one output of HTML. */
    public interface Answer extends Displayable {
        /** Internal. */
        List<Run> runs();
    }

    static void note(Shown place, @Nullable Object value) {
        if (value instanceof Answer answer && !answer.runs().isEmpty()) {
            SHOWN.put(place, answer);
        } else {
            SHOWN.remove(place);
        }
    }

    /** Puts the notice above each answer that has an earlier run of this experiment in place of this one. */
    public static void outdate(Run latest, Supplier<Bundle> notice) {
        SHOWN.forEach((place, answer) -> {
            List<Run> earlier = answer.runs().stream()
                    .filter(run ->
                            run.definition().name().equals(latest.definition().name()))
                    .toList();
            if (!earlier.isEmpty()
                    && earlier.stream()
                            .noneMatch(run ->
                                    run.header().id().equals(latest.header().id())
                                            && run.trials().size()
                                                    == latest.trials().size())) {
                Bundle now = notice.get();
                Bundle then = answer.render().getFirst();
                place.draw(Bundle.html(
                        Template.fill(
                                "outdated",
                                Map.of(
                                        "now",
                                        now.data().getOrDefault("text/html", ""),
                                        "then",
                                        then.data().getOrDefault("text/html", ""))),
                        now.text() + "\n\nBefore:\n" + then.text()));
            }
        });
    }
}
