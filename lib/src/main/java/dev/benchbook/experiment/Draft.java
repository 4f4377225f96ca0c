package dev.benchbook.experiment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.benchbook.engine.Request;
import dev.benchbook.failure.Require;
import dev.benchbook.launch.Route;
import dev.benchbook.model.Definition;
import dev.benchbook.model.SystemSpec;
import dev.benchbook.store.Store;
import dev.benchbook.text.Privacy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that has been said about an experiment, and the request that it comes to. Only a fresh copy is ever changed. */
final class Draft {
    String name;

    @Nullable
    SystemSpec system;

    final Seeds seeds;
    DesignOptions design = new DesignOptions();

    @Nullable
    StoredExperiment stored;

    List<String> probes = List.of();
    ScheduleOptions options = new ScheduleOptions();
    double margin = 0.01;

    @Nullable
    String headline;

    boolean rebuild;
    Route route = Route.HERE;

    Draft(Draft other) {
        name = other.name;
        system = other.system;
        seeds = other.seeds;
        design = other.design;
        stored = other.stored;
        probes = other.probes;
        options = other.options.copy();
        margin = other.margin;
        headline = other.headline;
        rebuild = other.rebuild;
        route = other.route;
    }

    Draft(String name, @Nullable SystemSpec system) {
        Require.that(
                !name.isBlank() && name.getBytes(UTF_8).length <= 80,
                "An experiment needs a name of up to 80 bytes, under which its results are stored.");
        this.name = Privacy.label(name);
        this.system = system;
        seeds = new Seeds();
    }

    Request request(Request.Mode mode, int moreRounds) {
        return new Request(
                mode,
                moreRounds,
                stored == null ? definition() : stored.withSecrets(definition()),
                requireNonNullElse(options.seed, seeds.of(mode)),
                Store.current().root().toString(),
                List.of(),
                rebuild && mode != Request.Mode.EXTEND,
                null);
    }

    Definition definition() {
        Design crossed = stored == null
                ? design.crossed()
                : new Design(stored.definition.variants(), stored.definition.unmatched());
        return new Definition(
                name,
                system,
                crossed.variants(),
                options.schedule(system, crossed.variants()),
                margin,
                probes,
                headline,
                crossed.unmatched());
    }
}
