package dev.benchbook.kernel.compare;

import dev.benchbook.model.SourceSpec;
import dev.benchbook.source.Repository;
import dev.benchbook.source.Source;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The sources that --git and its options name. */
final class Checkouts {
    /** configure would write its --prefix into a header of every file, and ccache would have to preprocess them all. */
    private static final String POSTGRES = "./configure && make -j\"$(nproc)\" prefix=\"$PREFIX\" install-world-bin";

    private final SideOptions options;

    /** What each side is called. */
    final Choice sides;

    Checkouts(SideOptions options) {
        this.options = options;
        List<String> labels = new ArrayList<>(options.revisions);
        if (labels.size() == 1) {
            labels.add(options.patches.isEmpty() ? "." : "patched");
        }
        labels.replaceAll(label -> label.equals(".")
                ? SourceSpec.WORKING_TREE
                : label.replaceFirst("^(\\p{XDigit}{10})\\p{XDigit}{30,}$", "$1"));
        sides = new Choice("--git", labels);
    }

    /** Where in a checkout the command was given. Empty at its top. */
    String subdirectory() {
        return options.revisions.isEmpty() || options.needServer() || !options.repository.equals(".")
                ? ""
                : Repository.at(".").subdirectory();
    }

    Optional<Source> at(int side) {
        if (options.revisions.isEmpty()) {
            return Optional.empty();
        }
        String revision = side < options.revisions.size()
                ? options.revisions.get(side)
                : options.patches.isEmpty() ? "." : options.revisions.getFirst();
        String script = new Choice("--build", options.builds).at(side).orElse(options.needServer() ? POSTGRES : ":");
        String below = subdirectory();
        String build = below.isEmpty() ? script : "cd './" + below.replace("'", "'\\''") + "' || exit; " + script;
        Source source = Source.git(options.repository).build(build);
        source = options.areCommands() ? source.inPlace() : source;
        source = revision.equals(".") ? source.workingTree() : source.at(revision);
        return Optional.of(side == 0 ? source : source.patch(options.patches.toArray(Path[]::new)));
    }
}
