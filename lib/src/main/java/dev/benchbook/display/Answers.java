package dev.benchbook.display;

import static java.util.stream.Collectors.joining;

import dev.benchbook.model.run.Run;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Internal. The answers that are on display. One that rests on a run says so once its experiment has another. */
public final class Answers {
    private static final Map<Shown, Answer> SHOWN = new ConcurrentHashMap<>();

    /** By the experiment's name. */
    private static final Map<String, Latest> LATEST = new ConcurrentSkipListMap<>();

    private Answers() {}

    /** What concludes from runs. It renders as one output of HTML. */
    public interface Answer extends Displayable {
        /** Internal. */
        List<Run> runs();
    }

    private record Latest(Run run, Supplier<Bundle> notice) {
        boolean overtakes(Answer answer) {
            List<Run> own = answer.runs().stream()
                    .filter(other ->
                            other.definition().name().equals(run.definition().name()))
                    .toList();
            return !own.isEmpty() && own.stream().allMatch(this::supersedes);
        }

        private boolean supersedes(Run other) {
            return other.header().id().equals(run.header().id())
                    ? run.trials().size() > other.trials().size()
                    : !run.header().started().isBefore(other.header().started());
        }
    }

    /** The value, if it is an answer that a later run can put out of date. */
    public static Optional<Answer> measured(@Nullable Object value) {
        return value instanceof Answer answer && !answer.runs().isEmpty() ? Optional.of(answer) : Optional.empty();
    }

    /** Draws the value in this place, and keeps track of it if it is a measured answer. */
    static void show(Shown place, @Nullable Object value) {
        Answer answer = SHOWN.compute(place, (_, _) -> measured(value).orElse(null));
        place.draw(answer == null ? value : withNotices(answer));
    }

    /** From now on, the notice stands above each answer that has an earlier run of this experiment in place of this one. */
    public static void outdate(Run run, Supplier<Bundle> notice) {
        Latest latest = new Latest(run, notice);
        LATEST.put(run.definition().name(), latest);
        SHOWN.forEach((place, answer) -> {
            if (latest.overtakes(answer)) {
                place.draw(withNotices(answer));
            }
        });
    }

    private static Displayable withNotices(Answer answer) {
        List<Bundle> now = LATEST.values().stream()
                .filter(latest -> latest.overtakes(answer))
                .map(latest -> latest.notice().get())
                .toList();
        if (now.isEmpty()) {
            return answer;
        }
        Bundle then = answer.render().getFirst();
        return Bundle.html(
                Template.fill(
                        "outdated",
                        Map.of("now", now.stream().map(Answers::html).collect(joining()), "then", html(then))),
                now.stream().map(Bundle::text).collect(joining("\n\n")) + "\n\nBefore:\n" + then.text());
    }

    private static String html(Bundle bundle) {
        return bundle.data().getOrDefault("text/html", "");
    }
}
