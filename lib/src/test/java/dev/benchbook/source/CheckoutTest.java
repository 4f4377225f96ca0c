package dev.benchbook.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.benchbook.analysis.Results;
import dev.benchbook.testing.TestRepository;
import dev.benchbook.treatment.Build;
import dev.benchbook.workload.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("server")
class CheckoutTest extends SourceFixture {
    @Test
    void aWorkingTreeHasItsChangesAndNewTextButNoOldBinaryAndIsOnlyRead() throws IOException {
        repository.write(".gitignore", "ignored\n").write("gone", "").commit("more");
        Source tree = source.build("ls >../listed; cat spin.c >>../listed; mv ../listed .")
                .workingTree();
        assertThat(Repository.pin(tree.spec()).commit())
                .isEqualTo(repository.git("rev-parse", "HEAD").strip());

        repository
                .replace("spin.c", "WORK 20", "WORK 77")
                .write("né w.h", "text\n")
                .write("empty", "")
                .write("ignored", "x")
                .write("stale", "\0\1");
        Files.delete(repository.directory.resolve("gone"));
        List<String> before = List.of(repository.git("status", "--short"), repository.git("count-objects"));
        assertThat(Files.readString(tree.file("listed")))
                .contains("WORK 77", "né w.h", "empty")
                .doesNotContain("ignored", "stale", "gone");
        assertThat(Repository.pin(tree.spec())).isEqualTo(Repository.pin(tree.spec()));
        assertThat(List.of(repository.git("status", "--short"), repository.git("count-objects")))
                .isEqualTo(before);
        assertThatThrownBy(() -> tree.file("none")).hasMessageContaining("has no file none");
    }

    @Test
    void inPlaceAProgramRunsInItsCheckoutAndMustUseWhatWasBuilt() throws IOException {
        Source inPlace =
                source.build("\"${BENCHBOOK_CC:-cc}\" -O2 -o spin spin.c").inPlace();
        repository.replace("spin.c", "\"first\"", "\"v=2\"");
        Results results = spin().everywhere(Build.from(inPlace.workingTree()))
                .baseline("own", Program.of("./spin").metric("v", "", "v=(\\d)"))
                .variant("other", Program.of("cat", "spin.c").metric("v", "", "v=(\\d)"))
                .run();
        assertThat(results.figures("own", "v")).as(results.toString()).containsExactly(2);
        assertThat(layouts(results, "own")).doesNotContainNull();
        assertThat(results.compare("other").toString()).contains("opens nothing that the build made");
    }

    @Test
    void buildsShareTheObjectsThatAPatchLeavesAloneAndGetTheSameCode() throws IOException {
        assumeTrue(BuildTools.find("ccache").isPresent(), "ccache is not on the path");
        repository
                .write("other.c", "int other(int n) { return n * " + System.nanoTime() % 100_000 + "; }")
                .commit("two files");
        Path patch = repository.replace("spin.c", "WORK 20", "WORK 21").diff(folder.resolve("v2.patch"));
        String build =
                "mkdir \"$PREFIX/bin\"; cc -O2 -g -c \"$PWD/other.c\" && cc -O2 -g -c spin.c && cc -o spin *.o && cp spin \"$PREFIX/bin\"";
        Source cached = source.fixedLayout().build(build);
        Path first = SourceBuild.now(Repository.pin(cached.spec())).prefix();
        Path second =
                SourceBuild.now(Repository.pin(cached.patch(patch).spec())).prefix();
        Path clean = SourceBuild.now(Repository.pin(cached.build("export CCACHE_DISABLE=1; " + build)
                        .patch(patch)
                        .spec()))
                .prefix();
        Path flagged =
                SourceBuild.now(Repository.pin(cached.cflags("-O0").spec())).prefix();

        assertThat(Files.readString(second.resolveSibling("work/ccache.log")))
                .containsPattern("other.c\\s+direct_cache_hit");
        assertThat(ElfFile.read(second.resolve("bin/spin")))
                .isPresent()
                .isEqualTo(ElfFile.read(clean.resolve("bin/spin")))
                .isNotEqualTo(ElfFile.read(first.resolve("bin/spin")));
        assertThat(ElfFile.read(flagged.resolve("bin/spin"))).isNotEqualTo(ElfFile.read(first.resolve("bin/spin")));
    }

    @Test
    void neitherABuildNorAProgramMayTakeTheUsersOwnVersionOfAFile() throws IOException {
        Path own = repository.replace("spin.c", "WORK 20", "WORK 21").directory.resolve("spin.c");
        assertThatThrownBy(() -> source.build("cp '" + own + "' copy").file("copy"))
                .hasMessageContaining("spin.c, which is not that revision's");
        Results results = spin().everywhere(
                        Build.from(source.build(":").inPlace().fixedLayout()))
                .baseline(
                        "checkout",
                        Program.of("cat", "spin.c", own.resolveSibling("unique").toString()))
                .variant("own", Program.of("cat", "spin.c", own.toString()))
                .run();
        assertThat(statuses(results)).containsEntry("checkout", "complete");
        assertThat(results.compare("own").toString()).contains("spin.c, which is not that revision's");
    }

    @Test
    void aBuildIsMadeAgainWhenItsScriptChangesAndMustMakeSomething() throws IOException {
        Path script = Files.writeString(folder.resolve("build it.sh"), "echo 1 >made");
        Source scripted = source.build("sh '" + script + "'");
        assertThat(scripted.file("made")).hasContent("1");
        Files.writeString(script, "echo 22 >made");
        assertThat(scripted.file("made")).hasContent("22");
        assertThatThrownBy(() -> source.build("test -f spin.c").file("spin.c")).hasMessageContaining("made nothing");
    }

    @Test
    void noChangeToAWorkingTreeIsPassedOver() throws IOException {
        repository.git("update-index", "--assume-unchanged", "spin.c");
        repository.replace("spin.c", "WORK 20", "WORK 777");
        Source tree = source.build(":").workingTree();
        assertThat(Files.readString(tree.file("spin.c"))).contains("WORK 777");

        TestRepository inner = new TestRepository(folder.resolve("inner"));
        inner.commit("first");
        repository.git("-c", "protocol.file.allow=always", "submodule", "add", inner.directory, "part");
        repository.write("part/unique", "changed");
        assertThatThrownBy(() -> tree.file("spin.c")).hasMessageContaining("The submodule part has changes");
    }
}
