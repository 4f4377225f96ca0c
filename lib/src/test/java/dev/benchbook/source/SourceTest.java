package dev.benchbook.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchbook.analysis.Results;
import dev.benchbook.bisect.Bisection;
import dev.benchbook.diagnostic.Concern;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.host.FileSet;
import dev.benchbook.host.QueuePlaces;
import dev.benchbook.postgres.Installation;
import dev.benchbook.process.Command;
import dev.benchbook.testing.Onlooker;
import dev.benchbook.testing.TestRepository;
import dev.benchbook.treatment.Build;
import dev.benchbook.treatment.Env;
import dev.benchbook.workload.Program;
import dev.benchbook.workload.Queries;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("server")
class SourceTest extends SourceFixture {
    private static final String EXTENSION = """
            #include "postgres.h"
            #include "fmgr.h"
            PG_MODULE_MAGIC;
            PG_FUNCTION_INFO_V1(answer);
            Datum answer(PG_FUNCTION_ARGS) { PG_RETURN_INT32(2); }
            """;

    private long builds() {
        return shown.stream()
                .filter(line -> line.matches("Building master[^,]*"))
                .count();
    }

    @Test
    void aPatchIsBuiltOnceOutsideTheUsersTreeAndRelinkedForEachRound() throws IOException {
        Path patch = repository.replace("spin.c", "WORK 20", "WORK 40").diff(folder.resolve("v2.patch"));
        FileSet tree = new FileSet(FileUtils.listFiles(repository.directory.toFile(), null, true).stream()
                .map(File::toPath)
                .toList());
        Experiment experiment = spin().baseline("master", Build.from(source))
                .variant("again", Build.from(source.at(commit)))
                .variant("patched", Build.from(source.patch(patch)))
                .rounds(3);
        assertThat(experiment.plan().toString()).contains("after building master + v2.patch");
        assertThat(builds()).isZero();

        Results results = experiment.run();
        assertThat(layouts(results, "patched"))
                .as("hashes of the programs")
                .doesNotContainAnyElementsOf(layouts(results, "master"));
        assertThat(found(results, "patched", "source")).containsOnly("the program uses its spin");
        assertThat(results.evidence().stringColumn("expected").asList())
                .contains("commit " + commit + " + v2.patch ("
                        + Command.of("sha256sum", patch).attempt().output().substring(0, 12) + ")");
        assertThat(layouts(results, "master")).doesNotContainNull().isEqualTo(layouts(results, "again"));
        assertThat(Set.copyOf(layouts(results, "master"))).hasSizeGreaterThan(1);
        assertThat(results.warnings()).noneMatch(warning -> warning.contains("code layout"));
        assertThat(tree.changed()).isEmpty();
        assertThat(repository.git("status", "--short")).isEqualTo(" M spin.c\n");

        assertThat(experiment.runOrLoad().id()).isEqualTo(results.id());
        assertThat(builds()).isEqualTo(2);
        repository.replace("spin.c", "\"first\"", "\"second\"").diff(patch);
        assertThat(experiment.rounds(1).runOrLoad().compare("patched").warnings())
                .anyMatch(warning -> warning.contains("Its output (7 bytes) differs"));
        assertThat(builds()).isEqualTo(3);
    }

    @Test
    void aBuildGetsItsFlagsAndItsOwnLibraryAndLeavesNoDaemon() throws IOException {
        repository
                .write("level.c", "int level(void) { return LEVEL + MORE; }")
                .write("more", "echo -DMORE=${EXTRA:-0}")
                .write("main.c", "#include <stdio.h>\nint level(void);\nint main(void) { printf(\"%d\\n\", level()); }")
                .commit("library");
        Source library = source.fixedLayout().build("""
                (setsid sleep 876 >/dev/null 2>&1 &)
                cc=${BENCHBOOK_CC:-cc} lib=$PREFIX/lib/some-linux-gnu; mkdir -p "$lib" "$PREFIX/bin"
                $cc $CFLAGS $(sh more) -shared -fPIC -o "$lib/liblevel.so" level.c && $cc -o "$PREFIX/bin/level" main.c -L"$lib" -llevel""");
        Results results = spin().workload(Program.of("level").metric("level", "", "(\\d+)"))
                .everywhere(Build.from(library))
                .baseline("A", Env.of("CFLAGS", "-DLEVEL=1"))
                .variant("B", Env.of("CFLAGS", "-DLEVEL=2"), Env.of("EXTRA", 10))
                .run();
        assertThat(results.figures("A", "level")).as(results.toString()).containsExactly(1);
        assertThat(results.figures("B", "level"))
                .as("with a variable that only one of its files names")
                .containsExactly(12);
        assertThat(ProcessHandle.allProcesses())
                .noneMatch(process -> process.info().commandLine().orElse("").endsWith("sleep 876"));
    }

    @Test
    void aProgramThatLoadsALibraryFromOutsideItsBuildFailsItsTrial() throws IOException {
        repository
                .write("nap.c", "#include <unistd.h>\nint nap(void) { return usleep(300000); }")
                .write("main.c", "int nap(void);\nint main(void) { return nap(); }")
                .commit("library");
        Source library = source.fixedLayout().build("""
                cc=${BENCHBOOK_CC:-cc} elsewhere='%s'; mkdir "$PREFIX/lib" "$PREFIX/bin"
                $cc -shared -fPIC -o "$PREFIX/lib/libnap.so" nap.c && cp "$PREFIX/lib/libnap.so" "$elsewhere"
                $cc -o "$PREFIX/bin/nap" main.c "$elsewhere/libnap.so"
                """.formatted(folder));
        Results results = spin().workload(Program.of("nap"))
                .baseline("A", Build.from(library))
                .run();
        assertThat(statuses(results)).containsEntry("A", "failed");
        assertThat(results.toString()).contains("libnap.so in place of the build's");
    }

    @Test
    void theCoverLetterOfASeriesIsPassedOver() throws IOException {
        repository.replace("spin.c", "WORK 20", "WORK 21").commit("more");
        Path[] series = repository
                .git("format-patch", "--cover-letter", "-v3", "-o", folder, "HEAD~")
                .lines()
                .map(Path::of)
                .toArray(Path[]::new);
        assertThat(series).hasSize(2);
        assertThat(source.patch(series).toString()).endsWith("master + v3-0001-more.patch");
    }

    @Test
    void mailsAreDecoded() throws IOException {
        String first =
                repository.replace("spin.c", "puts(\"first\")", "puts(\"a=1\")").git("diff");
        repository.commit("one");
        String second = repository.replace("spin.c", "a=1", "a=27").git("diff");
        String head = "From 0 Mon Sep 17 00:00:00 2001\nSubject: [PATCH]\nContent-Transfer-Encoding: %s\n\n%s\n";
        Path mailbox = Files.writeString(
                folder.resolve("series.mbox"),
                head.formatted("7bit", "A cover letter.")
                        + head.formatted("quoted-printable", first.replace("=", "=3D"))
                        + head.formatted("base64", Base64.getMimeEncoder().encodeToString(second.getBytes(UTF_8))));
        Results results = spin().workload(Program.of("spin").metric("a", "", "a=(\\d+)"))
                .baseline("A", Build.from(source.at(commit).patch(mailbox)))
                .run();
        assertThat(results.figures("A", "a")).containsExactly(27);
        Path covered =
                Files.writeString(folder.resolve("covered"), "Subject: [PATCH 0/1] a\n\nSubject: [PATCH 1/1] b\n");
        assertThat(Patch.isCoverLetter(covered)).isFalse();
    }

    @Test
    void aBranchAtAUrlIsFetchedForEachRun() throws IOException {
        Experiment experiment = spin().baseline(
                        "A",
                        Build.from(Source.git("file://" + repository.directory)
                                .build(TestRepository.COMPILE + " && strip \"$PREFIX/bin/spin\" || true")));
        assertThat(experiment.plan().toString()).contains("after building HEAD");
        String later = repository.commit("second");
        Results results = experiment.run();
        assertThat(results.evidence().stringColumn("expected").asList()).contains("commit " + later);
        assertThat(layouts(results, "A")).doesNotContainNull();
    }

    @Test
    void failuresNameTheCauseAndTheLog() throws IOException {
        Path broken = repository.replace("spin.c", "puts(", "puts(nothing, ").diff(folder.resolve("broken.patch"));
        assertThatThrownBy(() ->
                        spin().baseline("A", Build.from(source.patch(broken))).run())
                .hasMessageContainingAll("master + broken.patch does not build", "spin.c:6", "nothing")
                .satisfies(failure -> assertThat(Path.of(StringUtils.substringAfter(failure.getMessage(), "The log is ")
                                .replaceFirst("^~", System.getProperty("user.home"))))
                        .content()
                        .contains("spin.c:6"));
        assertThatThrownBy(() -> spin().baseline("A", Build.from(source.patch(broken, broken)))
                        .run())
                .hasMessageContainingAll("broken.patch does not apply to master", "patch failed: spin.c", "The log is");
        assertThatThrownBy(() ->
                        spin().baseline("A", Build.from(source.build("true"))).run())
                .hasMessageContaining("installed nothing");
        assertThatThrownBy(() ->
                        spin().baseline("A", Build.from(source.at("mastr"))).plan())
                .hasMessageContaining("Did you mean master?");
        assertThatThrownBy(() -> source.at("--output=x")).hasMessageContaining("is not a revision");
        assertThatThrownBy(() -> source.patch(repository.directory.resolve("spin.c")))
                .hasMessageContaining("holds no unified diff");
        assertThatThrownBy(() -> Build.from(Source.git(folder))).hasMessageContaining("no build command");
    }

    @Test
    void aProgramThatDoesNotUseTheBuildFailsItsTrial() {
        assertThat(spin().workload(Program.of("true"))
                        .baseline("A", Build.from(source))
                        .run()
                        .toString())
                .contains("the program opens nothing in $PREFIX");
    }

    @Test
    void aPatchThatAnEditorHasSavedIsTheSamePatch() throws IOException {
        String text = Files.readString(
                repository.replace("spin.c", "first", "première").diff(folder.resolve("p")));
        for (byte[] saved : List.of(
                text.replace("\n", "\r\n").getBytes(UTF_16),
                ("\ufeff" + text.strip()).getBytes(UTF_8),
                text.replace("\n", "\r\n").getBytes(UTF_8))) {
            assertThat(Patch.read(Files.write(folder.resolve("saved"), saved).toString())
                            .content()
                            .array())
                    .isEqualTo(text.getBytes(UTF_8));
        }
        byte[] forLatinFileWithReturns = text.replace("\");\n", "\");\r\n").getBytes(ISO_8859_1);
        assertThat(Patch.read(Files.write(folder.resolve("saved"), forLatinFileWithReturns)
                                .toString())
                        .content()
                        .array())
                .isEqualTo(forLatinFileWithReturns);
    }

    @Test
    void anExtensionIsLoadedWithoutWritingIntoTheInstallation() throws IOException {
        repository
                .write("answer.c", EXTENSION)
                .write("answer.control", "default_version = '1'\nmodule_pathname = '$libdir/answer'\n")
                .write("answer--1.sql", "CREATE FUNCTION answer() RETURNS int AS 'MODULE_PATHNAME' LANGUAGE C;")
                .write(
                        "Makefile",
                        "MODULES = answer\nEXTENSION = answer\nDATA = answer--1.sql\nPGXS := $(shell pg_config --pgxs)\ninclude $(PGXS)\n")
                .commit("an extension");
        Path patch = repository.replace("answer.c", "INT32(2)", "INT32(5)").diff(folder.resolve("five.patch"));
        Results results = brief(Experiment.of("extension", postgres()))
                .workload(Queries.of("q", "SELECT generate_series(1, answer())").setup("CREATE EXTENSION answer"))
                .baseline("plain", Build.from(source.build("make install with_llvm=no")))
                .variant(
                        "staged",
                        Build.from(source.build("make install with_llvm=no DESTDIR=\"$PREFIX\"")
                                .patch(patch)))
                .run();
        assertThat(results.figures("plain", "rows")).containsExactly(2);
        assertThat(results.figures("staged", "rows")).containsExactly(5);
        assertThat(layouts(results, "staged, query=q")).doesNotContainNull();
        Installation installation = Installation.at(null);
        assertThat(Path.of(installation.config("--pkglibdir").orElseThrow(), "answer.so"))
                .doesNotExist();
        assertThat(Path.of(installation.config("--sharedir").orElseThrow(), "extension/answer.control"))
                .doesNotExist();
    }

    @Test
    void aServerThatIsInstalledIntoThePrefixIsTheOneThatRuns() throws IOException {
        postgres();
        Source server = source.build(
                "mkdir \"$PREFIX/bin\" && cp -L '%1$s'/postgres '%1$s'/initdb \"$PREFIX/bin\" && cp -sn '%1$s'/* \"$PREFIX/bin\"; ln -s '%1$s'/../lib \"$PREFIX\""
                        .formatted(Installation.at(null).program("")));
        Results results = brief(Experiment.of("server", postgres()))
                .workload(Queries.of(
                        "q", "SELECT 1 FROM pg_config WHERE name = 'BINDIR' AND setting LIKE '%/prefix/bin'"))
                .baseline("as it is")
                .variant("built", Build.from(server))
                .run();
        assertThat(results.figures("as it is", "rows")).containsExactly(0);
        assertThat(results.figures("built", "rows")).containsExactly(1);
        assertThat(found(results, "built, query=q", "source")).containsOnly("the server runs it");
        assertThat(layouts(results, "built, query=q")).containsOnlyNulls();
    }

    @Test
    void bisectFindsAPlantedSlowdownPastACommitThatDoesNotBuild() throws IOException {
        repository.write("notes", "a").commit("Add notes");
        repository.replace("spin.c", "return x", "retrun x").commit("Break it");
        repository.replace("spin.c", "retrun x", "return x").commit("Mend it");
        String slow = repository.replace("spin.c", "WORK 20", "WORK 60").commit("Do <more>");
        StringBuffer queue = new StringBuffer();
        Bisection found = Onlooker.during(
                () -> spin().headline("cpu").measure(ofMillis(100)).margin(0.25).bisect(source, commit, "master"),
                () -> queue.append(QueuePlaces.taken()));
        assertThat(queue).as("one place, which is not given up between steps").matches("0*1+0*");
        assertThat(found.culprits()).containsExactly(slow);
        assertThat(found.warnings()).anyMatch(warning -> warning.contains("does not build"));
        assertThat(found.render().getFirst().data().get("text/html")).contains("Do &lt;more&gt;");
        assertThatThrownBy(() -> spin().bisect(source, "master", commit)).hasMessageContaining("is not an ancestor");
    }

    @Test
    void aRepeatedBisectionMeasuresOnlyItsInvalidStepsAgain() throws IOException {
        String same = repository.write("notes", "a").commit("Add notes");
        Experiment quick = spin().measure(ofMillis(10)).margin(0.9);
        String other = repository.replace("spin.c", "first", "second").commit("Print something else");
        UnaryOperator<String> firstStep =
                bad -> quick.bisect(source, commit, bad).steps().getFirst().id();

        Results first = quick.bisect(source, commit, same).steps().getFirst();
        boolean spoiltByTheHost = first.comparisons().getString(0, "warnings").contains(Concern.UNEQUAL_NOISE.label);
        assertThat(firstStep.apply(same).equals(first.id()))
                .as(first.toString())
                .isNotEqualTo(spoiltByTheHost);
        assertThat(firstStep.apply(other)).isNotEqualTo(firstStep.apply(other));
    }

    @Test
    void flagsOverruleTheProjectsOwnAndEveryLayoutKeepsTheirAlignment() throws IOException {
        repository
                .write("f.c", "int f(void) { return 1; }\nint g(void) { return LEVEL; }")
                .write(
                        "main.c",
                        "#include <stdio.h>\nint f(void), g(void);\nint main(void) { fprintf(stderr, \"past %ld level %d\", 1 + ((long) f | (long) g) % 512, g()); }")
                .commit("two files");
        Source own = source.build(
                "mkdir -p \"$PREFIX/bin\"; ${BENCHBOOK_CC:-cc} -O2 -w -DLEVEL=1 -falign-functions=16 main.c f.c -o \"$PREFIX/bin/past\"");
        Experiment past = spin().workload(
                        Program.of("past").metric("past", "", "past (\\d+)").metric("level", "", "level (\\d+)"));
        Results results = past.sweep(
                        "flags",
                        List.of("-DOTHER", "-falign-functions=512 '-DLEVEL=(1 + 2)'"),
                        flags -> Build.from(own.cflags(flags)))
                .rounds(3)
                .run();

        String aligned = results.comparisons().getString(0, "variant");
        assertThat(results.figures(aligned, "past")).containsExactly(1, 1, 1);
        assertThat(results.figures(aligned, "level")).containsOnly(3);
        assertThat(results.figures("flags=-DOTHER", "past")).hasSize(3).doesNotContain(1);
        assertThat(layouts(results, aligned)).doesNotContainNull();
        assertThat(found(results, aligned, "compiler flags")).containsOnly("them in 2 compilations");
        assertThatThrownBy(() -> past.baseline(
                                "A",
                                Build.from(source.build("touch \"$PREFIX/x\"").cflags("-O3")))
                        .run())
                .hasMessageContaining("compiled no C or C++ file");
    }
}
